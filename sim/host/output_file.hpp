#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string>

#include "sim/base/diagnostics.hpp"

namespace uvasim {

/// A place for a report. A file is replaced whole or not at all, even after Ctrl-C, and a symbolic
/// link is followed. Pipes, devices and standard output ("-") are written straight through.
class OutputFile {
 public:
  /// Throws an InputError at `named_at` if the path cannot be written, so that no run is wasted.
  OutputFile(std::string path, SourceLocation named_at);

  /// Whether a file is one that was being written, as a process that was killed leaves behind.
  static bool is_temporary(const std::filesystem::path& path);

  const std::string& name() const { return name_; }
  bool is_standard_output() const { return kind_ == Kind::standard_output; }

  /// Throws an InputError if this would overwrite the file `input`.
  void protect(const std::filesystem::path& input) const;

  /// Throws an InputError if writing fails, unless that is only because a pipe's reader has left.
  void write(const std::function<void(std::ostream&)>& contents) const;

 private:
  enum class Kind : std::uint8_t { standard_output, stream, file };

  [[noreturn]] void fail(std::string_view reason) const;
  void fail_unless(bool succeeded) const;
  Kind follow_links();
  std::filesystem::path make_temporary() const;
  void replace_file(const std::function<void(std::ostream&)>& contents) const;

  std::string name_;
  SourceLocation named_at_;
  std::filesystem::path target_;
  Kind kind_ = Kind::standard_output;
};

/// Absolute and without symbolic links, as far as it exists.
std::filesystem::path resolved(const std::filesystem::path& path);

}  // namespace uvasim
