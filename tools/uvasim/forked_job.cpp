#include "tools/uvasim/forked_job.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <new>
#include <thread>

namespace uvasim::cli {
namespace {

constexpr int exit_without_memory = 4;

std::string last_line_of(std::string text) {
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1);
}

/// `last_words` is the last line that the process printed.
std::string explain_end(int status, const std::string& last_words) {
  if (WIFEXITED(status) && !last_words.empty()) return last_words;
  if (WIFEXITED(status)) return fmt::format("exit status {}", WEXITSTATUS(status));
  if (WTERMSIG(status) == SIGKILL) return "killed, perhaps for want of memory or processor time";
  return fmt::format("{}{}{}", strsignal(WTERMSIG(status)), last_words.empty() ? "" : ": ",
                     last_words);
}

bool is_crash(int status) {
  constexpr std::array signals{SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
  return WIFSIGNALED(status) && std::count(signals.begin(), signals.end(), WTERMSIG(status)) > 0;
}

sigset_t end_of_child() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  return signals;
}

}  // namespace

ForkedJob::ForkedJob(const Work& work) {
  std::signal(SIGCHLD, SIG_DFL);  // if our own parent left it ignored, no status would be kept
  const sigset_t ends = end_of_child();
  sigprocmask(SIG_BLOCK, &ends, nullptr);  // so that wait_for_any misses none
  const pid_t parent = getpid();
  child_ = or_throw(fork(), "cannot start a process");
  if (child_ == 0) be_child(work, parent);
}

ForkedJob::~ForkedJob() {
  if (child_ == 0) return;
  kill(child_, SIGKILL);
  waitpid(child_, nullptr, 0);
}

void ForkedJob::be_child(const Work& work, pid_t parent) const noexcept {
  // However the parent ends, no simulation may go on for nobody.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != parent) _exit(EXIT_FAILURE);
  const sigset_t ends = end_of_child();
  sigprocmask(SIG_UNBLOCK, &ends, nullptr);
  dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  dup2(log_.descriptor(), STDOUT_FILENO);
  dup2(log_.descriptor(), STDERR_FILENO);
  try {
    output_.replace(work([&](std::string_view progress) { progress_.replace(progress); }));
    _exit(EXIT_SUCCESS);
  } catch (const std::bad_alloc&) {
    std::cerr << "\nthis computer has too little memory for the simulation\n";
    _exit(exit_without_memory);
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    std::cerr << '\n' << message.substr(0, message.find('\n')) << '\n';
  }
  _exit(EXIT_FAILURE);
}

std::optional<ForkedJob::Outcome> ForkedJob::poll() {
  int status = 0;
  if (or_throw(waitpid(child_, &status, WNOHANG), "cannot wait for a process") == 0) return {};
  child_ = 0;
  if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SUCCESS) return Outcome{output_.read()};
  return Outcome{.failure = explain_end(status, last_line_of(log())),
                 .crashed = is_crash(status),
                 .lacked_memory = WIFEXITED(status) ? WEXITSTATUS(status) == exit_without_memory
                                                    : WTERMSIG(status) == SIGKILL};
}

void ForkedJob::wait_for_any(std::chrono::milliseconds longest) {
  const sigset_t ends = end_of_child();
  const timespec span{longest.count() / 1000, longest.count() % 1000 * 1'000'000};
  sigtimedwait(&ends, nullptr, &span);
}

std::size_t usable_processors() {
  cpu_set_t usable{};
  if (sched_getaffinity(0, sizeof usable, &usable) != 0) {  // more than a cpu_set_t holds
    return std::max(std::thread::hardware_concurrency(), 1U);
  }
  return static_cast<std::size_t>(CPU_COUNT(&usable));
}

}  // namespace uvasim::cli
