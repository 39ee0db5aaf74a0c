#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace uvasim::cuda {

/// The files after the colon in the rule for make that a compiler writes under -MD.
inline std::vector<std::string> prerequisites_in(std::string_view rule) {
  std::vector<std::string> files(1);
  for (std::size_t at = rule.find(':') + 1; at < rule.size(); ++at) {
    const std::string_view next = rule.substr(at, 2);
    if (next == "\\ " || next == "\\#" || next == "$$") {
      files.back() += rule[++at];
    } else if (next == "\\\n" || rule[at] == ' ' || rule[at] == '\n') {
      files.emplace_back();
    } else {
      files.back() += rule[at];
    }
  }
  std::erase(files, "");
  return files;
}

}  // namespace uvasim::cuda
