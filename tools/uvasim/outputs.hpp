#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/result/view.hpp"
#include "sim/host/input_watcher.hpp"
#include "sim/host/output_file.hpp"
#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

using Contents = std::function<void(std::ostream&)>;

/// What to write if the option was given.
struct Output {
  Option option;
  Contents contents;
};

/// The files that a command's options name for writing. While it lives, loading a file that one of
/// them would replace is an InputError.
class Outputs : private InputWatcher {
 public:
  /// Throws an InputError if one could not be written, or would replace an operand or another.
  explicit Outputs(const Arguments& arguments);

  /// For an input that was loaded before.
  void protect(const std::string& input) const;

  /// Whether one of them goes there, which must then hold nothing else.
  bool takes_standard_output() const { return takes_standard_output_; }

  /// Writes the files, and then prints the text for people. If one fails the rest are still
  /// written, and then this throws its InputError.
  void write(std::string_view text, const std::vector<Output>& outputs) const;
  /// Prints the page, and writes it for --report.
  void write(const view::Page& page, const Contents& json) const;

 private:
  void on_read(const std::string& path, std::string_view /*bytes*/) override { protect(path); }
  void on_ingredient(const std::string& path) override { protect(path); }
  void on_streamed(const std::string& path) override { protect(path); }

  std::map<std::string, OutputFile> files_;  // by option
  bool takes_standard_output_ = false;
};

}  // namespace uvasim::cli
