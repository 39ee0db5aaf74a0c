#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/formats/cuda/binary_reader.hpp"

namespace uvasim::cuda {

/// The sections of a 64-bit ELF file: a program or a cubin. All of it throws DamagedBinary.
class ElfFile {
 public:
  struct Symbol {
    std::string_view name;
    bool is_defined = false;
  };

  static bool is_one(std::string_view bytes) { return bytes.starts_with("\177ELF\2\1"); }

  /// `bytes` must outlive it.
  explicit ElfFile(std::string_view bytes);

  std::optional<std::string_view> section(std::string_view name) const;
  std::vector<Symbol> symbols(std::string_view table) const;
  std::vector<std::string_view> needed_libraries() const;

 private:
  std::string_view contents_of(std::uint64_t index) const;
  std::string_view strings_of(std::string_view table) const;

  std::string_view bytes_;
  std::string_view headers_;
  std::map<std::string_view, std::uint64_t> indices_;
};

}  // namespace uvasim::cuda
