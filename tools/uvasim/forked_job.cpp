#include "tools/uvasim/forked_job.hpp"

#include <fmt/format.h>
#include <sched.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <new>
#include <thread>

#include "sim/base/lookup.hpp"

namespace uvasim::cli {
namespace {

constexpr int exit_without_memory = 4;

std::string last_line_of(std::string text) {
  text.erase(text.find_last_not_of('\n') + 1);
  return text.substr(text.rfind('\n') + 1);
}

/// `last_words` is the last line that the process printed.
std::string explain_end(int status, const std::string& last_words) {
  const int signal = status - 128;
  if (signal <= 0) return last_words.empty() ? fmt::format("exit status {}", status) : last_words;
  if (signal == SIGKILL) return "killed, perhaps for want of memory or processor time";
  return fmt::format("{}{}{}", strsignal(signal), last_words.empty() ? "" : ": ", last_words);
}

sigset_t end_of_child() {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGCHLD);
  return signals;
}

}  // namespace

ForkedJob::ForkedJob(const Work& work) : child_([&] { return be_child(work); }) {
  const sigset_t ends = end_of_child();
  sigprocmask(SIG_BLOCK, &ends, nullptr);  // so that wait_for_any hears of it
}

int ForkedJob::be_child(const Work& work) const noexcept {
  const sigset_t ends = end_of_child();
  sigprocmask(SIG_UNBLOCK, &ends, nullptr);
  redirect_streams(log_.descriptor(), log_.descriptor());
  try {
    output_.replace(work([&](std::string_view progress) { progress_.replace(progress); }));
    return EXIT_SUCCESS;
  } catch (const std::bad_alloc&) {
    std::cerr << "\nthis computer has too little memory for the simulation\n";
    return exit_without_memory;
  } catch (const std::exception& error) {
    const std::string_view message = error.what();
    std::cerr << '\n' << message.substr(0, message.find('\n')) << '\n';
  }
  return EXIT_FAILURE;
}

std::optional<ForkedJob::Outcome> ForkedJob::poll() {
  const std::optional<int> status = child_.status();
  if (!status) return {};
  if (status == EXIT_SUCCESS) return Outcome{output_.read()};
  constexpr std::array crashes{SIGSEGV, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
  return Outcome{.failure = explain_end(*status, last_line_of(log())),
                 .crashed = is_among(*status - 128, crashes),
                 .lacked_memory = *status == exit_without_memory || *status == 128 + SIGKILL};
}

void ForkedJob::wait_for_any(std::chrono::milliseconds longest) {
  const sigset_t ends = end_of_child();
  const timespec span{longest.count() / 1000, longest.count() % 1000 * 1'000'000};
  sigtimedwait(&ends, nullptr, &span);
}

}  // namespace uvasim::cli
