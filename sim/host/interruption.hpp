#pragma once

#include <csignal>
#include <functional>

namespace uvasim {

/// While it lives, Ctrl-C, a hang-up or a plain `kill` is only noted. At the end of its life the
/// process dies of that signal, so that a calling script stops too. Declare it before whatever has
/// to be tidied away.
///
/// Only the outermost guard acts. A signal that is ignored or has a handler is left alone. A forked
/// process dies at once, and so does one that is interrupted again after a second or more.
class InterruptionGuard {
 public:
  /// Runs in the signal's handler, so it may call only what is safe there.
  using LastDeed = std::function<void(const siginfo_t&)>;

  InterruptionGuard();
  InterruptionGuard(const InterruptionGuard&) = delete;
  InterruptionGuard& operator=(const InterruptionGuard&) = delete;
  ~InterruptionGuard();

  /// For work that does not look at is_interrupted(): from now on the process does this, and dies.
  void end_at_once(LastDeed deed) const;

 private:
  bool is_outermost_;
};

bool is_interrupted();
const siginfo_t& noted_interruption();

/// Unwinds work that is to say what it has before the process dies.
struct Interrupted {};
inline void throw_if_interrupted() {
  if (is_interrupted()) throw Interrupted();
}

}  // namespace uvasim
