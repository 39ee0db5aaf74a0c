#include "sim/host/process.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <system_error>
#include <thread>

#include <array>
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

pid_t fork_for(const std::function<int()>& work) {
  std::signal(SIGCHLD, SIG_DFL);  // if our own parent left it ignored, no status would be kept
  const pid_t parent = getpid();
  const pid_t child = or_throw(fork(), "cannot start a process");
  if (child != 0) return child;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  _exit(getppid() == parent ? work() : EXIT_FAILURE);
}

}  // namespace

Process::Process(const std::function<int()>& work) : id_(fork_for(work)) {}

Process::Process(const std::filesystem::path& program, std::vector<std::string> words,
                 const std::function<bool()>& prepare) {
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();
  std::array<int, 2> ends{};
  or_throw(pipe2(ends.data(), O_CLOEXEC), "cannot make a pipe");
  const FileDescriptor failure(ends[0], "");
  {
    const FileDescriptor own_end(ends[1], "");
    id_ = fork_for([&] {
      if (prepare()) execv(program.c_str(), argv.data());
      return write(*own_end, &errno, sizeof errno) > 0 ? 127 : 126;
    });
  }
  int error = 0;
  if (TEMP_FAILURE_RETRY(read(*failure, &error, sizeof error)) <= 0) return;
  status(true);
  throw_host_error(error, "cannot start " + program.string());
}

Process::~Process() {
  if (!status_ && kill(id_, SIGKILL) == 0) waitpid(id_, nullptr, 0);
}

std::optional<int> Process::status(bool waits) {
  int how = 0;
  if (!status_ && TEMP_FAILURE_RETRY(waitpid(id_, &how, waits ? 0 : WNOHANG)) != 0)
    status_ = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
  return status_;
}

bool redirect_streams(int output, int errors) {
  return dup2(output, STDOUT_FILENO) >= 0 && dup2(errors, STDERR_FILENO) >= 0 &&
         dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) >= 0;
}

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
                           const std::filesystem::path& folder, bool is_contained) {
  const MemoryFile output;
  const MemoryFile errors;
  arguments.insert(arguments.begin(), program);
  Process process(program, std::move(arguments), [&] {
    return redirect_streams(output.descriptor(), errors.descriptor()) &&
           chdir(folder.c_str()) == 0 &&
           (!is_contained || (setpgid(0, 0) == 0 && setenv("TMPDIR", ".", 1) == 0));
  });
  for (;; std::this_thread::sleep_for(std::chrono::milliseconds(2))) {
    if (is_contained && is_interrupted()) kill(-process.id(), SIGKILL);
    if (const auto status = process.status(!is_contained))
      return {*status, output.read(), errors.read()};
  }
}

}  // namespace uvasim
