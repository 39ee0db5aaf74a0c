#include "models/frontends/cuda/link/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>
#include <thread>

#include "sim/formats/cuda/runtime_link.hpp"
#include "sim/formats/cuda/stand_in.hpp"

namespace uvasim::runtime {
namespace {

/// A preloaded library answers to its soname, whatever RPATH says.
std::string preloads_for(const cuda::ProgramFile& file, std::vector<FileDescriptor>& inherited) {
  std::string list;
  for (const int major : file.runtime_versions) {
    std::string path = cuda::stand_in_runtime(major);
    if (path.find_first_of(" :$") != std::string::npos) {  // which the loader would misread
      inherited.emplace_back(open(path.c_str(), O_RDONLY), "cannot open libcudart");
      path = fmt::format("/proc/self/fd/{}", *inherited.back());
    }
    list += path + ":";
  }
  const char* users = std::getenv("LD_PRELOAD");
  return list + (users != nullptr ? users : "");
}

void prepare_child(pid_t parent, int output) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  // Registered memory is simulated at its own address, which should be the same in every run.
  personality(static_cast<unsigned>(personality(0xFFFF'FFFF)) | ADDR_NO_RANDOMIZE);
  // So should the pages that it has touched, whatever this computer does with huge ones.
  prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  std::signal(SIGPIPE, SIG_DFL);
  std::signal(SIGXFSZ, SIG_DFL);
  dup2(output, STDOUT_FILENO);
  const char* options = std::getenv("ASAN_OPTIONS");
  const std::string relaxed = "verify_asan_link_order=0:" + std::string(options ? options : "");
  setenv("ASAN_OPTIONS", relaxed.c_str(), 1);
}

/// Gives the program two seconds to tidy up.
void pass_on_interruption(pid_t program, const siginfo_t& signal) {
  if (waitpid(program, nullptr, WNOHANG) != 0) return;
  const bool has_it_from_terminal = signal.si_signo == SIGINT && signal.si_code == SI_KERNEL;
  if (!has_it_from_terminal) kill(program, signal.si_signo);
  for (int tries = 0; tries < 200 && waitpid(program, nullptr, WNOHANG) == 0; ++tries) {
    std::this_thread::sleep_for(10ms);
  }
}

}  // namespace

ChildProcess::ChildProcess(const scenario::Program& program, const FileDescriptor& control,
                           const FileDescriptor& memory_file, int output) {
  if (getpagesize() != 4096) {  // the program's pages are lent and protected one by one
    throw InputError(program.where,
                     fmt::format("a program can be simulated only on a host with pages of 4 KiB, "
                                 "and this one's are {} KiB",
                                 getpagesize() / 1024));
  }
  std::vector<std::string> words = program.command;
  const cuda::ProgramFile file = cuda::inspect_program(words.front(), program.where);
  std::vector<FileDescriptor> inherited;
  for (const FileDescriptor* own : {&control, &memory_file}) {
    // Above those that a shell script would redirect.
    inherited.emplace_back(fcntl(**own, F_DUPFD, 100), "cannot pass on a descriptor");
  }
  const std::string link =
      fmt::format("{} {} {}", cuda::link::version, *inherited[0], *inherited[1]);
  const std::string preloads = preloads_for(file, inherited);
  std::vector<char*> argv(words.size() + 1);
  for (std::size_t i = 0; i < words.size(); ++i) argv[i] = words[i].data();

  std::array<int, 2> ends{-1, -1};
  const int piped = pipe2(ends.data(), O_CLOEXEC);
  const FileDescriptor failure(piped == 0 ? ends[0] : -1, "cannot make a pipe");
  const pid_t parent = getpid();
  pid_ = fork();
  if (pid_ == 0) {
    prepare_child(parent, output);
    setenv(cuda::link::variable, link.c_str(), 1);
    setenv("LD_PRELOAD", preloads.c_str(), 1);
    execv(file.path.c_str(), argv.data());
    _exit(write(ends[1], &errno, sizeof errno) > 0 ? 127 : 126);
  }
  int error = errno;
  close(ends[1]);
  if (pid_ < 0) throw std::system_error(error, std::generic_category(), "cannot start a process");
  guard_.end_at_once([id = pid_](const siginfo_t& signal) { pass_on_interruption(id, signal); });
  if (TEMP_FAILURE_RETRY(read(*failure, &error, sizeof error)) <= 0) return;
  status(true);
  throw InputError(program.where,
                   fmt::format("cannot run '{}': {}", words.front(), std::strerror(error)));
}

// With its sockets closed, it flushes what it has printed and ends by itself.
ChildProcess::~ChildProcess() {
  for (int tries = 0; tries < 50 && !status(); ++tries) std::this_thread::sleep_for(10ms);
  if (status_) return;
  kill(pid_, SIGKILL);
  status(true);
}

std::optional<int> ChildProcess::status(bool waits) {
  int how = 0;
  if (!status_ && TEMP_FAILURE_RETRY(waitpid(pid_, &how, waits ? 0 : WNOHANG)) != 0) {
    status_ = WIFEXITED(how) ? WEXITSTATUS(how) : 128 + WTERMSIG(how);
  }
  return status_;
}

}  // namespace uvasim::runtime
