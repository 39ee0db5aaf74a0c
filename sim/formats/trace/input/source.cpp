#include "sim/formats/trace/input/source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <vector>

#include "sim/base/units.hpp"
#include "sim/host/files.hpp"

namespace uvasim::trace {

Source::Source(const std::string& path, SourceLocation named_at)
    : name_(path == "-" ? "standard input" : path),
      named_at_(std::move(named_at)),
      in_memory_(builtin_text(path)) {
  if (in_memory_) return;
  const int opened = path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                 : open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (opened < 0) {
    const int code = errno;
    if (code == ENOENT) read_bytes(path, named_at_, 0);  // whose error suggests a neighbour
    refuse(code);
  }
  file_ = FileDescriptor(opened, "open");
  struct stat status {};
  if (fstat(*file_, &status) != 0) refuse(errno);
  is_pipe_ = !S_ISREG(status.st_mode);
  if (!is_pipe_) size_ = static_cast<std::uint64_t>(status.st_size);
}

std::optional<std::uint64_t> Source::size() const {
  if (in_memory_) return in_memory_->size();
  return is_pipe_ && !has_ended_ ? std::nullopt : std::optional(size_);
}

std::size_t Source::read(std::uint64_t offset, std::span<char> out) {
  if (in_memory_) return in_memory_->copy(out.data(), out.size(), offset);
  if (is_pipe_) return read_pipe(offset, out);
  const ssize_t got = pread(*file_, out.data(), out.size(), static_cast<off_t>(offset));
  if (got < 0) refuse(errno);
  return static_cast<std::size_t>(got);
}

std::size_t Source::read_pipe(std::uint64_t offset, std::span<char> out) {
  if (offset < kept_.size()) {
    out = out.first(std::min<std::uint64_t>(out.size(), kept_.size() - offset));
    kept_.read(offset, out);
    return out.size();
  }
  if (offset != size_) {
    throw InputError(named_at_,
                     "{} is a pipe, which can be replayed only once; save "
                     "the trace to a file",
                     name_);
  }
  if (has_ended_) return 0;
  ssize_t got = 0;
  while ((got = ::read(*file_, out.data(), out.size())) < 0) {
    if (errno != EINTR) refuse(errno);
  }
  const auto count = static_cast<std::size_t>(got);
  if (is_keeping_) kept_.append({out.data(), count});
  size_ += count;
  has_ended_ = count == 0;
  return count;
}

void Source::keep_all() {
  if (!is_pipe_) return;
  is_keeping_ = true;
  std::vector<char> piece(MiB);
  while (read_pipe(kept_.size(), piece) > 0) {
  }
}

void Source::refuse(int code) const {
  throw InputError(named_at_, "cannot read '{}': {}", name_, std::generic_category().message(code));
}

}  // namespace uvasim::trace
