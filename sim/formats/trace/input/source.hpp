#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "sim/base/diagnostics.hpp"
#include "sim/formats/trace/input/spool.hpp"
#include "sim/host/file_descriptor.hpp"

namespace uvasim::trace {

/// The bytes of a file or a pipe, as they are stored. What a pipe gives is kept, to be read again,
/// until stop_keeping().
class Source {
 public:
  struct InMemory {
    std::string name;
    std::string_view bytes;  // must outlive the source
  };

  /// "-" is standard input. Throws an InputError at `named_at`.
  Source(const std::string& path, SourceLocation named_at);
  explicit Source(InMemory given) : name_(std::move(given.name)), in_memory_(given.bytes) {}

  const std::string& name() const { return name_; }
  bool is_pipe() const { return is_pipe_; }
  /// Unknown for a pipe that has not ended.
  std::optional<std::uint64_t> size() const;

  /// Gives 0 only at the end.
  std::size_t read(std::uint64_t offset, std::span<char> out);
  void stop_keeping() { is_keeping_ = false; }
  /// Reads a pipe to its end, so that it can be replayed many times and by other processes.
  void keep_all();

 private:
  std::size_t read_pipe(std::uint64_t offset, std::span<char> out);
  [[noreturn]] void refuse(int code) const;

  std::string name_;
  SourceLocation named_at_;
  std::optional<std::string_view> in_memory_;
  FileDescriptor file_;
  std::uint64_t size_ = 0;  // of a pipe, what it has given so far
  bool is_pipe_ = false;
  bool is_keeping_ = true;
  bool has_ended_ = false;
  Spool kept_;
};

}  // namespace uvasim::trace
