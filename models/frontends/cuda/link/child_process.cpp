#include "models/frontends/cuda/link/child_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/personality.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <thread>

#include "sim/formats/cuda/runtime_link.hpp"
#include "sim/formats/cuda/stand_in.hpp"

namespace uvasim::runtime {
namespace {

/// A preloaded library answers to its soname, whatever RPATH says.
std::string preloads(std::vector<FileDescriptor>& inherited) {
  std::string list;
  for (std::string path : cuda::stand_in_libraries()) {
    if (path.find_first_of(" :$") != std::string::npos) {  // which the loader would misread
      inherited.emplace_back(open(path.c_str(), O_RDONLY), "cannot open a stand-in library");
      path = fmt::format("/proc/self/fd/{}", *inherited.back());
    }
    list += path + ":";
  }
  const char* users = std::getenv("LD_PRELOAD");
  return list + (users != nullptr ? users : "");
}

void prepare_child(int output) {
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
void interrupt_program(pid_t program, const siginfo_t& signal) {
  if (waitpid(program, nullptr, WNOHANG) != 0) return;
  const bool has_it_from_terminal = signal.si_signo == SIGINT && signal.si_code == SI_KERNEL;
  if (!has_it_from_terminal) kill(program, signal.si_signo);
  for (int tries = 0; tries < 200 && waitpid(program, nullptr, WNOHANG) == 0; ++tries) {
    std::this_thread::sleep_for(10ms);
  }
}

Process start(const scenario::Program& program, std::span<const int> descriptors, int output) {
  if (getpagesize() != 4096) {  // the program's pages are lent and protected one by one
    throw InputError(program.where,
                     "a program can be simulated only on a host with pages of 4 KiB, "
                     "and this one's are {} KiB",
                     getpagesize() / 1024);
  }
  const std::vector<std::string>& words = program.command;
  const std::filesystem::path path = cuda::inspect_program(words.front(), program.where);
  std::vector<FileDescriptor> inherited;
  std::string link = std::to_string(cuda::link::version);
  for (const int own : descriptors) {
    // Above those that a shell script would redirect.
    inherited.emplace_back(fcntl(own, F_DUPFD, 100), "cannot pass on a descriptor");
    link += fmt::format(" {}", *inherited.back());
  }
  const std::string libraries = preloads(inherited);
  const std::string driver = cuda::stand_in_libraries().at(1);
  try {
    return {path, words, [&] {
              prepare_child(output);
              return setenv(cuda::link::variable, link.c_str(), 1) == 0 &&
                     setenv("LD_PRELOAD", libraries.c_str(), 1) == 0 &&
                     // Numba would look for the driver's file, and CuPy compile to machine code.
                     setenv("NUMBA_CUDA_DRIVER", driver.c_str(), 1) == 0 &&
                     setenv("CUPY_COMPILE_WITH_PTX", "1", 1) == 0;
            }};
  } catch (const std::system_error& error) {
    if (error.code() == std::errc::resource_unavailable_try_again) throw;  // the host's fault
    throw InputError(program.where, "cannot run '{}': {}", words.front(), error.code().message());
  }
}

}  // namespace

ChildProcess::ChildProcess(const scenario::Program& program, std::span<const int> descriptors,
                           int output)
    : process_(start(program, descriptors, output)) {
  guard_.end_at_once(std::bind_front(interrupt_program, process_.id()));
}

void ChildProcess::pass_on_interruption() const {
  interrupt_program(process_.id(), noted_interruption());
}

// With its sockets closed, it flushes what it has printed and ends by itself.
ChildProcess::~ChildProcess() {
  for (int tries = 0; tries < 50 && !status(); ++tries) std::this_thread::sleep_for(10ms);
}

}  // namespace uvasim::runtime
