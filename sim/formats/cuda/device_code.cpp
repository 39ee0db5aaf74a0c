#include "sim/formats/cuda/device_code.hpp"

#include <elf.h>

#include <algorithm>

#include "sim/formats/cuda/binary_reader.hpp"
#include "sim/formats/cuda/elf_file.hpp"
#include "sim/formats/cuda/fat_binary.hpp"

namespace uvasim::cuda {
namespace {

constexpr std::string_view fat_binary_start = "\x50\xED\x55\xBA";
constexpr std::string_view wrapper_start = "\xB1\x43\x62\x46";
constexpr std::uint32_t modern_capability = 90;

}  // namespace

bool DeviceCode::is_binary(std::string_view start) {
  return start.starts_with(fat_binary_start) || start.starts_with(wrapper_start) ||
         ElfFile::is_one(start);
}

std::string DeviceCode::read_binary(std::uint64_t address, const Read& read) {
  std::string start = read(address, FatBinary::header_bytes);
  if (start.starts_with(wrapper_start)) {
    address = value_at<std::uint64_t>(start, 8);
    start = read(address, FatBinary::header_bytes);
  }
  if (!ElfFile::is_one(start)) return read(address, FatBinary::size_from(start));
  const auto file = value_at<Elf64_Ehdr>(read(address, sizeof(Elf64_Ehdr)), 0);
  if (std::max(file.e_shoff, file.e_phoff) >> 31 != 0)
    throw DamagedBinary("it claims to be larger than 2 GiB");
  return read(address, std::max(file.e_shoff + file.e_shnum * sizeof(Elf64_Shdr),
                                file.e_phoff + file.e_phnum * sizeof(Elf64_Phdr)));
}

void DeviceCode::add(std::string_view image, std::uint32_t capability) {
  if (!is_binary(image)) {
    ptx.emplace_back(image.substr(0, image.find('\0')));
  } else if (ElfFile::is_one(image)) {
    // With line information, the assembler keeps its input, each line as a string.
    const ElfFile cubin(image);
    add_register_counts(cubin, registers);
    std::string kept(cubin.section(".nv_debug_ptx_txt").value_or(""));
    std::ranges::replace(kept, '\0', '\n');
    if (!kept.empty()) ptx.push_back(std::move(kept));
  } else {
    const FatBinary fat_binary(image);
    registers.merge(fat_binary.registers_on(capability));
    registers.merge(fat_binary.registers_on(modern_capability));
    if (auto found = fat_binary.ptx_for(capability)) ptx.push_back(std::move(found->text));
  }
}

}  // namespace uvasim::cuda
