#include "sim/host/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

#include "sim/host/interruption.hpp"
#include "sim/host/memory_file.hpp"

namespace uvasim {
namespace {

[[noreturn]] void throw_host_error(int code, const std::string& what) {
  throw std::system_error(code, std::generic_category(), what);
}

bool is_program(const std::filesystem::path& path) {
  std::error_code ignored;
  return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

std::vector<char*> argv_of(std::vector<std::string>& words) {
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  return argv;
}

/// A program that was started, and what it prints.
class Spawned {
 public:
  Spawned(const std::filesystem::path& program, std::vector<std::string> arguments,
          const std::filesystem::path& folder, char** environment, short flags) {
    arguments.insert(arguments.begin(), program);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output_.descriptor(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.descriptor(), STDERR_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, flags);
    const int error = posix_spawn(&id_, program.c_str(), &actions, &attributes,
                                  argv_of(arguments).data(), environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw_host_error(error, "cannot start " + program.string());
  }

  pid_t id() const { return id_; }

  /// Nothing if it still runs, and the `options` of waitpid say not to wait.
  std::optional<ProgramOutcome> outcome(int options) const {
    int status = 0;
    const auto ended = TEMP_FAILURE_RETRY(waitpid(id_, &status, options));
    if (or_throw(ended, "cannot wait for a program") == 0) return std::nullopt;
    return ProgramOutcome{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                          output_.read(), errors_.read()};
  }

 private:
  MemoryFile output_;
  MemoryFile errors_;
  pid_t id_ = 0;
};

}  // namespace

TemporaryFolder::TemporaryFolder() {
  const char* chosen = std::getenv("TMPDIR");
  const auto parent =
      std::filesystem::absolute(chosen != nullptr && *chosen != 0 ? chosen : "/tmp");
  std::string pattern = parent / "uvasim-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) {
    throw_host_error(errno, "cannot make a folder in " + parent.string());
  }
  path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

void TemporaryFolder::write(const std::filesystem::path& name, std::string_view text) const {
  const std::filesystem::path file = path_ / name;
  std::filesystem::create_directories(file.parent_path());
  std::ofstream out(file, std::ios::binary);
  if (!(out << text).flush()) throw_host_error(errno, "cannot write " + file.string());
}

std::string TemporaryFolder::read(const std::filesystem::path& name) const {
  std::ostringstream text;
  text << std::ifstream(path_ / name, std::ios::binary).rdbuf();
  return text.str();
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
  if (name.find('/') != std::string::npos) {
    if (is_program(name)) return std::filesystem::absolute(name);
    return std::nullopt;
  }
  const char* search_path = std::getenv("PATH");
  std::istringstream folders(search_path != nullptr ? search_path : "/usr/bin:/bin");
  for (std::string folder; std::getline(folders, folder, ':');) {
    const auto candidate = std::filesystem::path(folder) / name;
    if (is_program(candidate)) return std::filesystem::absolute(candidate);
  }
  return std::nullopt;
}

ProgramOutcome run_program(const std::filesystem::path& program, std::vector<std::string> arguments,
                           const std::filesystem::path& folder) {
  return *Spawned(program, std::move(arguments), folder, environ, 0).outcome(0);
}

ProgramOutcome TemporaryFolder::run(const std::filesystem::path& program,
                                    std::vector<std::string> arguments) const {
  std::string here = "TMPDIR=.";
  std::vector<char*> environment{here.data()};
  for (char** variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("TMPDIR=")) environment.push_back(*variable);
  }
  environment.push_back(nullptr);

  const Spawned group(program, std::move(arguments), path_, environment.data(),
                      POSIX_SPAWN_SETPGROUP);
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (is_interrupted()) kill(-group.id(), SIGKILL);
    if (std::optional<ProgramOutcome> outcome = group.outcome(WNOHANG)) return std::move(*outcome);
  }
}

}  // namespace uvasim
