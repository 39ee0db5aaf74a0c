#include <sys/mman.h>
#include <ucontext.h>

#include <csignal>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

using Action = struct sigaction;

constexpr std::size_t signal_stack_bytes = 1 << 20;

bool is_catching = false;
Action programs_action{};

int set_action(int number, const Action* action, Action* earlier) {
  static auto* const real = hidden<int(int, const Action*, Action*)>("sigaction");
  return real(number, action, earlier);
}

// Where this is not known, the simulator takes a fault on a page that may be read for a write.
bool is_write([[maybe_unused]] const void* context) {
#if defined(__x86_64__)
  return (static_cast<const ucontext_t*>(context)->uc_mcontext.gregs[REG_ERR] & 2) != 0;
#else
  return false;
#endif
}

void on_fault(int number, siginfo_t* info, void* context) {
  const bool is_access = info->si_code > 0;  // and not sent by a process
  if (is_access &&
      (were_pages_moved() ||
       request(link::touch_call, info->si_addr, is_write(context)).error == Error::success)) {
    return;
  }
  const Action action = programs_action;
  if ((static_cast<unsigned>(action.sa_flags) & SA_RESETHAND) != 0) programs_action = {};
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    set_action(number, &action, nullptr);
    if (!is_access) std::raise(number);
  } else if ((action.sa_flags & SA_SIGINFO) != 0) {
    action.sa_sigaction(number, info, context);
  } else {
    action.sa_handler(number);
  }
}

}  // namespace

void catch_faults() {
  Action ours{};
  ours.sa_sigaction = on_fault;
  ours.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_NODEFER;
  is_catching = set_action(SIGSEGV, &ours, &programs_action) == 0;
}

void* add_signal_stack() {
  stack_t stack{};
  if (sigaltstack(nullptr, &stack) != 0 || (stack.ss_flags & SS_DISABLE) == 0) return nullptr;
  stack = {.ss_sp = mmap(nullptr, signal_stack_bytes, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK, -1, 0),
           .ss_size = signal_stack_bytes};
  return stack.ss_sp != MAP_FAILED && sigaltstack(&stack, nullptr) == 0 ? stack.ss_sp : nullptr;
}

void remove_signal_stack(void* stack) {
  const stack_t none{.ss_flags = SS_DISABLE};
  if (stack != nullptr && sigaltstack(&none, nullptr) == 0) munmap(stack, signal_stack_bytes);
}

// A handler that the program installs goes behind ours.
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

UVASIM_EXPORT int sigaction(int number, const Action* action, Action* earlier) noexcept {
  if (number != SIGSEGV || !is_catching) return set_action(number, action, earlier);
  const Action before = programs_action;
  if (action != nullptr) programs_action = *action;
  if (earlier != nullptr) *earlier = before;
  return 0;
}

UVASIM_EXPORT sighandler_t signal(int number, sighandler_t handler) noexcept {
  static auto* const real = hidden<sighandler_t(int, sighandler_t)>("signal");
  if (number != SIGSEGV || !is_catching) return real(number, handler);
  const sighandler_t before = programs_action.sa_handler;
  programs_action = {};
  programs_action.sa_handler = handler;
  return before;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace uvasim::cudart
