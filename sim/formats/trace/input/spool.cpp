#include "sim/formats/trace/input/spool.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "sim/base/units.hpp"

namespace uvasim::trace {
namespace {

// Not /tmp, which is often kept in memory.
std::string spool_folder() {
  const char* chosen = std::getenv("TMPDIR");
  if (chosen != nullptr && *chosen != 0) return chosen;
  return access("/var/tmp", W_OK) == 0 ? "/var/tmp" : "/tmp";
}

[[noreturn]] void refuse_spool() {
  const int code = errno;
  throw std::system_error(
      code, std::generic_category(),
      "cannot keep a trace's working copy in " + spool_folder() + " (set TMPDIR to move it)");
}

}  // namespace

std::uint64_t Spool::append(std::string_view bytes) {
  const std::uint64_t offset = size();
  if (tail_.size() + bytes.size() <= MiB) {
    tail_ += bytes;
    return offset;
  }
  write_out(tail_);
  tail_.clear();
  write_out(bytes);
  return offset;
}

void Spool::write_out(std::string_view bytes) {
  if (!file_.is_open()) {
    std::string path = spool_folder() + "/uvasim-XXXXXX";
    const int made = mkostemp(path.data(), O_CLOEXEC);
    if (made < 0) refuse_spool();
    file_ = FileDescriptor(made, "mkostemp");
    unlink(path.c_str());
  }
  while (!bytes.empty()) {
    const ssize_t written = write(*file_, bytes.data(), bytes.size());
    if (written < 0) refuse_spool();
    bytes.remove_prefix(static_cast<std::size_t>(written));
    on_disk_ += static_cast<std::uint64_t>(written);
  }
}

void Spool::read(std::uint64_t offset, std::span<char> out) const {
  while (!out.empty() && offset < on_disk_) {
    const ssize_t got = pread(*file_, out.data(), out.size(), static_cast<off_t>(offset));
    if (got <= 0) refuse_spool();
    out = out.subspan(static_cast<std::size_t>(got));
    offset += static_cast<std::uint64_t>(got);
  }
  if (!out.empty()) tail_.copy(out.data(), out.size(), offset - on_disk_);
}

}  // namespace uvasim::trace
