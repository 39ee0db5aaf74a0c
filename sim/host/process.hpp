#pragma once

#include <sys/types.h>

#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace uvasim {

/// A child process. It outlives neither this object nor, however that ends, its parent. Throws
/// std::system_error when the host refuses.
class Process {
 public:
  /// A copy of this process, which ends with the status that `work` gives.
  explicit Process(const std::function<int()>& work);
  /// A program. `prepare` runs in the new process before it, and is false if it has set errno.
  Process(const std::filesystem::path& program, std::vector<std::string> words,
          const std::function<bool()>& prepare);
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  pid_t id() const { return id_; }
  /// Nothing while it runs; 128 + N after signal N.
  std::optional<int> status(bool waits = false);

 private:
  pid_t id_ = 0;
  std::optional<int> status_;
};

/// For a new process: gives it no input, and these descriptors for its output and errors.
bool redirect_streams(int output, int errors);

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

 private:
  std::filesystem::path path_;
};

/// The absolute path of a program that is named as a shell would take it.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// Runs a program in `folder`, with no shell and no input, and waits for it. One that
/// `is_contained` has `folder` for its TMPDIR too, and under an InterruptionGuard an interruption
/// kills it and all that it has started.
ProgramOutcome run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                           const std::filesystem::path& folder, bool is_contained = false);

}  // namespace uvasim
