#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "sim/host/process.hpp"

namespace uvasim::end_to_end {

using nlohmann::json;
using Words = std::vector<std::string>;

/// A user in an empty folder, who has clang but not nvcc.
class User : public TemporaryFolder {
 public:
  ProgramOutcome uvasim(const Words& words) const;
  /// A shell command, in which `uvasim` is the program.
  ProgramOutcome shell(const std::string& command) const;

  /// Standard output, after a command that must succeed in silence otherwise.
  std::string output_of(const Words& words) const;
  /// The result of `uvasim run WORDS`, which must end with `status`.
  json run(Words words, int status = 0) const;
  /// Standard error, after a command that must be refused as bad input.
  std::string refusal_of(const Words& words) const;
};

/// A file of the project, by its path from the root.
std::string project_file(const std::string& path);

/// The names that `uvasim list KIND` prints.
Words listed(const std::string& kind);

}  // namespace uvasim::end_to_end
