// A fat binary, or an ELF file that may hold one.

#include "tools/fuzz/harness.hpp"

#include "sim/formats/cuda/elf_file.hpp"
#include "sim/formats/cuda/fat_binary.hpp"

void uvasim::fuzz::try_bytes(std::string_view bytes) try {
  const auto insist_on_part = [bytes](std::string_view part) {
    insist(part.empty() || (part.data() >= bytes.data() && part.end() <= bytes.end()),
           "names lie within the file");
  };
  if (cuda::ElfFile::is_one(bytes)) {
    const cuda::ElfFile file(bytes);
    for (const std::string_view library : file.needed_libraries()) insist_on_part(library);
    for (const cuda::ElfFile::Symbol& symbol : file.symbols(".dynsym")) insist_on_part(symbol.name);
    bytes = file.section(".nv_fatbin").value_or("");
  }
  const cuda::FatBinary binary(bytes);
  binary.ptx_for(90);
  binary.registers_on(90);
} catch (const cuda::DamagedBinary&) {
}
