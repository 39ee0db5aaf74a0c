#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace uvasim::report {

class TextLines {
 public:
  explicit TextLines(const std::string& text);

  /// From 1, cut if it is very long, and without spaces at its end. Empty if there is none.
  std::string at(std::uint32_t line) const;

 private:
  std::vector<std::string> lines_;
};

/// The files that a module's `.file` directives name, where they can be found. A report is passed
/// on to others, so a file is read only if its name is that of source code.
class SourceLines {
 public:
  explicit SourceLines(std::string ptx_file) : ptx_file_(std::move(ptx_file)) {}

  std::string at(const std::string& file, std::uint32_t line);

 private:
  std::string ptx_file_;
  std::map<std::string, TextLines> files_;
};

}  // namespace uvasim::report
