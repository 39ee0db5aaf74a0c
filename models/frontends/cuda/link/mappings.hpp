#pragma once

#include <sys/types.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/host/file_descriptor.hpp"

namespace uvasim::runtime {

/// What another process has mapped, as /proc tells it.
class Mappings {
 public:
  /// A part of one mapping.
  struct Piece {
    std::uint64_t address = 0;
    std::uint64_t bytes = 0;
    int protection = 0;
    bool is_shared = false;  // with a file, an object or another process
  };

  explicit Mappings(std::string folder) : folder_(std::move(folder)) {}

  /// They are read again when next needed.
  void forget() { areas_.clear(); }
  /// Nothing if a part of the range is not mapped, or cannot be read.
  std::optional<std::vector<Piece>> pieces_of(std::uint64_t address, std::uint64_t bytes);
  /// Maps the pages behind a shared piece into this process too. Null if they lie beyond the end
  /// of their file. Throws an InputError if only that process can map them.
  std::byte* map_too(const Piece& piece);
  /// Whether it ever has: other processes may then store where a kernel reads.
  bool has_mapped_too() const { return has_mapped_too_; }

 private:
  struct Area : Piece {
    std::uint64_t offset = 0;
    dev_t device = 0;
    ino_t inode = 0;
    std::string path;
    FileDescriptor file;  // once it has been needed
  };

  void read();
  Area* area_at(std::uint64_t address);
  FileDescriptor open_file_of(const Area& area) const;

  std::string folder_;
  std::map<std::uint64_t, Area> areas_;  // by their ends
  bool has_mapped_too_ = false;
};

}  // namespace uvasim::runtime
