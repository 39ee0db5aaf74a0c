#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "sim/formats/trace/input/layers.hpp"

namespace uvasim::trace {

/// Gets a few words on how far the reading is, after every piece of a file.
using OnProgress = std::function<void(const std::string&)>;

/// In bytes, and likewise for a string in JSON.
inline constexpr std::size_t longest_line = std::size_t{4} << 20;

/// One pass over a trace's contents, by lines or by bytes. Its errors say where they are.
class Input {
 public:
  explicit Input(Source& source, OnProgress on_progress = {});

  const std::string& name() const { return source_.name(); }
  /// The next megabyte or so, to tell the format by.
  std::string_view head();

  /// At least `bytes`, unless the contents end first. Throws if damage ended them.
  std::string_view peek(std::size_t bytes);
  void consume(std::size_t bytes) { contents_->consume(bytes); }

  /// Moves on, and is false at the end. LF, CRLF and CR all end a line.
  bool next_line() {
    const std::string_view held = contents_->held();
    const std::size_t end = held.find(line_end_);
    if (end == std::string_view::npos) return next_line_slowly();
    take_line(held.substr(0, end), 1);
    return true;
  }
  /// Lasts until the next call.
  std::string_view line() const { return line_; }
  std::uint64_t line_number() const { return line_number_; }
  /// Whether the contents end within this line.
  bool is_line_unended() const { return is_line_unended_; }

  /// Throws an InputError at `part` of the current line, which it quotes.
  [[noreturn]] void fail(std::string_view message, std::string_view part = {}) const;
  /// Line 0 is the file as a whole.
  [[noreturn]] void fail_at(std::uint64_t line, std::uint64_t column, std::string message) const;
  [[noreturn]] void fail_file(std::string message) const { fail_at(0, 0, std::move(message)); }
  const std::string& damage() const { return contents_->damage(); }

 private:
  bool next_line_slowly();
  void take_line(std::string_view line, std::size_t terminator) {
    contents_->consume(line.size() + terminator);
    if (line.ends_with('\r')) line.remove_suffix(1);
    line_ = line;
    ++line_number_;
  }
  void report_progress() const;

  Source& source_;
  OnProgress on_progress_;
  std::unique_ptr<Layer> contents_;
  char line_end_ = '\n';
  std::string_view line_;
  std::uint64_t line_number_ = 0;
  bool is_line_unended_ = false;
};

}  // namespace uvasim::trace
