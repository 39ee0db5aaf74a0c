#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/cuda/binary_reader.hpp"
#include "sim/formats/cuda/elf_file.hpp"

namespace uvasim::cuda {

/// Each kernel's registers per thread.
void add_register_counts(const ElfFile& cubin, std::map<std::string, std::uint32_t>& counts);

/// The container in which nvcc and clang embed device code. All of it throws DamagedBinary.
class FatBinary {
 public:
  static constexpr std::size_t header_bytes = 16;

  struct Ptx {
    std::string text;
    std::uint32_t architecture = 0;  // 90 for compute_90
  };

  /// The length of the fat binary that starts with `header`.
  static std::uint64_t size_from(std::string_view header);

  /// `bytes` must outlive it.
  explicit FatBinary(std::string_view bytes);

  /// The newest that a GPU of this architecture could run, or else the oldest.
  std::optional<Ptx> ptx_for(std::uint32_t architecture) const;
  /// Each kernel's registers per thread, if there is machine code for just this architecture.
  std::map<std::string, std::uint32_t> registers_on(std::uint32_t architecture) const;

 private:
  struct Entry {
    std::uint16_t kind = 0;
    std::uint32_t architecture = 0;
    std::string_view header;
    std::string_view payload;

    std::string contents() const;
  };

  std::vector<Entry> entries_;
};

}  // namespace uvasim::cuda
