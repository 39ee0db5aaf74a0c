#include "sim/formats/cuda/elf_file.hpp"

#include <elf.h>

namespace uvasim::cuda {
namespace {

Elf64_Shdr section_header(std::string_view headers, std::uint64_t index) {
  return value_at<Elf64_Shdr>(headers, index * sizeof(Elf64_Shdr));
}

}  // namespace

ElfFile::ElfFile(std::string_view bytes) : bytes_(bytes) {
  const auto file = value_at<Elf64_Ehdr>(bytes, 0);
  headers_ = part_of(bytes, file.e_shoff, file.e_shnum * sizeof(Elf64_Shdr));
  for (std::uint64_t index = 0; index < file.e_shnum; ++index) {
    indices_[string_at(contents_of(file.e_shstrndx), section_header(headers_, index).sh_name)] =
        index;
  }
}

std::string_view ElfFile::contents_of(std::uint64_t index) const {
  const Elf64_Shdr header = section_header(headers_, index);
  return header.sh_type == SHT_NOBITS ? "" : part_of(bytes_, header.sh_offset, header.sh_size);
}

std::string_view ElfFile::strings_of(std::string_view table) const {
  return contents_of(section_header(headers_, indices_.at(table)).sh_link);
}

std::optional<std::string_view> ElfFile::section(std::string_view name) const {
  const auto found = indices_.find(name);
  return found != indices_.end() ? std::optional(contents_of(found->second)) : std::nullopt;
}

std::vector<ElfFile::Symbol> ElfFile::symbols(std::string_view table) const {
  std::vector<Symbol> all;
  const std::string_view entries = section(table).value_or("");
  for (std::uint64_t offset = 0; offset < entries.size(); offset += sizeof(Elf64_Sym)) {
    const auto symbol = value_at<Elf64_Sym>(entries, offset);
    all.push_back({string_at(strings_of(table), symbol.st_name), symbol.st_shndx != SHN_UNDEF});
  }
  return all;
}

std::vector<std::string_view> ElfFile::needed_libraries() const {
  std::vector<std::string_view> names;
  const std::string_view entries = section(".dynamic").value_or("");
  for (std::uint64_t offset = 0; offset < entries.size(); offset += sizeof(Elf64_Dyn)) {
    const auto entry = value_at<Elf64_Dyn>(entries, offset);
    if (entry.d_tag == DT_NEEDED)
      names.push_back(string_at(strings_of(".dynamic"), entry.d_un.d_val));
  }
  return names;
}

}  // namespace uvasim::cuda
