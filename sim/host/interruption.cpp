#include "sim/host/interruption.hpp"

#include <unistd.h>

#include <array>
#include <atomic>
#include <chrono>

namespace uvasim {
namespace {

constexpr std::array interrupting_signals{SIGINT, SIGTERM, SIGHUP};

pid_t guarded_process = 0;
InterruptionGuard::LastDeed last_deed;
std::atomic<bool> has_last_deed = false;
std::atomic<bool> has_noted_signal = false;
siginfo_t noted_signal;
std::chrono::steady_clock::time_point noted_at;

[[noreturn]] void die_of(int signal) {
  std::signal(signal, SIG_DFL);
  sigset_t blocked;  // as it is within its handler
  sigemptyset(&blocked);
  sigaddset(&blocked, signal);
  sigprocmask(SIG_UNBLOCK, &blocked, nullptr);
  std::raise(signal);
  _exit(128 + signal);  // the first process of a container survives that
}

[[noreturn]] void do_last_deed_and_die() {
  last_deed(noted_signal);
  die_of(noted_signal.si_signo);
}

void note_signal(int signal, siginfo_t* details, void* /*context*/) {
  if (getpid() != guarded_process) die_of(signal);
  const auto now = std::chrono::steady_clock::now();
  if (has_noted_signal.exchange(true)) {
    // `timeout` and others send one interruption twice: to the process, and to its group.
    if (now - noted_at >= std::chrono::seconds(1)) die_of(signal);
    return;
  }
  noted_signal = *details;
  noted_at = now;
  if (has_last_deed) do_last_deed_and_die();
}

struct sigaction action_for(int signal) {
  struct sigaction action {};
  sigaction(signal, nullptr, &action);
  return action;
}

}  // namespace

InterruptionGuard::InterruptionGuard() : is_outermost_(guarded_process == 0) {
  if (!is_outermost_) return;
  guarded_process = getpid();
  struct sigaction noting {};
  noting.sa_sigaction = note_signal;
  noting.sa_flags = SA_SIGINFO | SA_RESTART;
  for (const int signal : interrupting_signals) sigaddset(&noting.sa_mask, signal);
  for (const int signal : interrupting_signals) {
    if (action_for(signal).sa_handler == SIG_DFL) sigaction(signal, &noting, nullptr);
  }
}

InterruptionGuard::~InterruptionGuard() {
  if (!is_outermost_) return;
  has_last_deed = false;
  for (const int signal : interrupting_signals) {
    if (action_for(signal).sa_sigaction == note_signal) std::signal(signal, SIG_DFL);
  }
  if (has_noted_signal) die_of(noted_signal.si_signo);
  guarded_process = 0;
}

void InterruptionGuard::end_at_once(LastDeed deed) const {
  if (!is_outermost_) return;
  last_deed = std::move(deed);
  has_last_deed = true;
  if (has_noted_signal) do_last_deed_and_die();
}

const siginfo_t& noted_interruption() { return noted_signal; }

bool is_interrupted() { return has_noted_signal; }

}  // namespace uvasim
