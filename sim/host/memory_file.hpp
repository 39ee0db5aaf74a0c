#pragma once

#include <string>
#include <string_view>

#include "sim/host/file_descriptor.hpp"

namespace uvasim {

/// A file in memory, to share with a child process. Unlike a pipe it never blocks the writer, and
/// it needs no room on a disk. Throws std::system_error when the host refuses.
class MemoryFile {
 public:
  MemoryFile();

  int descriptor() const { return *file_; }
  void replace(std::string_view text) const;
  std::string read() const;

 private:
  FileDescriptor file_;
};

}  // namespace uvasim
