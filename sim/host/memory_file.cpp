#include "sim/host/memory_file.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>

namespace uvasim {

MemoryFile::MemoryFile()
    : file_(memfd_create("uvasim", MFD_CLOEXEC), "cannot make a file in memory") {}

void MemoryFile::replace(std::string_view text) const {
  constexpr const char* failure = "cannot pass on a result";
  off_t end = 0;
  while (!text.empty()) {
    const ssize_t written = or_throw(pwrite(*file_, text.data(), text.size(), end), failure);
    text.remove_prefix(static_cast<std::size_t>(written));
    end += written;
  }
  or_throw(ftruncate(*file_, end), failure);
}

std::string MemoryFile::read() const {
  std::string text;
  std::array<char, 1 << 16> chunk{};
  while (const ssize_t bytes =
             or_throw(pread(*file_, chunk.data(), chunk.size(), static_cast<off_t>(text.size())),
                      "cannot read a result")) {
    text.append(chunk.data(), static_cast<std::size_t>(bytes));
  }
  return text;
}

}  // namespace uvasim
