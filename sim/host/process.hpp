#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim {

struct ProgramOutcome {
  int status = 0;  // 128 + N after signal N
  std::string output;
  std::string errors;
};

/// A new private folder, removed with its contents at the end of its life. Like run_program, it
/// throws std::system_error when the host refuses.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  const std::filesystem::path& path() const { return path_; }
  /// Makes the file, and any folders on the way to it.
  void write(const std::filesystem::path& name, std::string_view text) const;
  /// Empty if there is no such file.
  std::string read(const std::filesystem::path& name) const;

  /// Like run_program, with this as its TMPDIR too. Under an InterruptionGuard, an interruption
  /// kills it and all that it has started.
  ProgramOutcome run(const std::filesystem::path& program,
                     std::vector<std::string> arguments) const;

 private:
  std::filesystem::path path_;
};

/// The absolute path of a program that is named as a shell would take it.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Runs a program in `folder`, with no shell and no input, and waits for it.
ProgramOutcome run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                           const std::filesystem::path& folder);

}  // namespace uvasim
