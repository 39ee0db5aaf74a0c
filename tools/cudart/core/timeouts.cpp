// Sleeps and timeouts take the host's time. Their deadlines are those of the program's clocks,
// which show afterwards that they have passed.

#include <linux/futex.h>
#include <mqueue.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <sys/epoll.h>
#include <sys/select.h>
#include <sys/syscall.h>
#include <sys/timerfd.h>
#include <threads.h>
#include <unistd.h>

#include <csignal>
#include <cstdarg>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

bool is_valid(const timespec* time) {
  return time != nullptr && time->tv_sec >= 0 && time->tv_nsec >= 0 && time->tv_nsec < second;
}

/// `wait` gets the host's form of the deadline, and gives `timed_out` or sets errno to that.
template <class Wait>
auto wait_until(const timespec* deadline, Wait wait) {
  if (!is_valid(deadline)) return wait(deadline);
  const std::int64_t host = nanoseconds_of(*deadline) - program_now().ahead;
  const timespec converted = timespec_of(host);
  const Moment start = program_now();
  const auto outcome = wait(&converted);
  const int error = errno;
  if (outcome == ETIMEDOUT || (outcome == -1 && error == ETIMEDOUT))
    have_reached(host_time(CLOCK_MONOTONIC) + start.ahead);
  errno = error;
  return outcome;
}

/// `wait` gives zero if its time has run out.
template <class Wait>
int wait_for(std::int64_t length, Wait wait) {
  if (length <= 0) return wait();
  const std::int64_t end = program_now().time + length;
  const int outcome = wait();
  if (outcome == 0) have_reached(end);
  return outcome;
}

std::int64_t length_of(const timespec* time) { return is_valid(time) ? nanoseconds_of(*time) : 0; }

// The devices go on meanwhile. Only what is left once they are idle is really slept.
int sleep_for(std::int64_t length, timespec* rest) {
  const std::int64_t end = program_now().time + length;
  if (has_left_work()) {
    const std::int64_t before = simulated_so_far();
    request(link::sleep_call, length);
    length -= simulated_so_far() - before;
  }
  const timespec left = timespec_of(length);
  const int error = hidden<int(clockid_t, int, const timespec*, timespec*)>("clock_nanosleep")(
      CLOCK_MONOTONIC, 0, &left, rest);
  if (error == 0) have_reached(end);
  return error;
}

int with_errno(int error) {
  if (error != 0) errno = error;
  return error != 0 ? -1 : 0;
}

long system_call(long number, const std::array<long, 6>& words) {
#if defined(__x86_64__)
  register long fourth __asm__("r10") = words[3];
  register long fifth __asm__("r8") = words[4];
  register long sixth __asm__("r9") = words[5];
  long outcome = number;
  // NOLINTNEXTLINE(hicpp-no-assembler)
  __asm__ volatile("syscall"
                   : "+a"(outcome)
                   : "D"(words[0]), "S"(words[1]), "d"(words[2]), "r"(fourth), "r"(fifth),
                     "r"(sixth)
                   : "rcx", "r11", "memory");
#else
  register long which __asm__("x8") = number;
  register long outcome __asm__("x0") = words[0];
  register long x1 __asm__("x1") = words[1];
  register long x2 __asm__("x2") = words[2];
  register long x3 __asm__("x3") = words[3];
  register long x4 __asm__("x4") = words[4];
  register long x5 __asm__("x5") = words[5];
  __asm__ volatile("svc 0"
                   : "+r"(outcome)
                   : "r"(which), "r"(x1), "r"(x2), "r"(x3), "r"(x4), "r"(x5)
                   : "memory");
#endif
  const long given = outcome;
  return given < 0 && given > -4096 ? with_errno(static_cast<int>(-given)) : given;
}

}  // namespace

// NOLINTBEGIN(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

UVASIM_EXPORT int clock_nanosleep(clockid_t clock, int flags, const timespec* time,
                                  timespec* rest) {
  timespec now{};
  if (!is_valid(time) || clock_gettime(clock, &now) != 0) return EINVAL;
  if ((flags & TIMER_ABSTIME) == 0) return sleep_for(nanoseconds_of(*time), rest);
  // Rounded, so that the same sleep is simulated alike in every run.
  constexpr std::int64_t step = 250'000;
  const std::int64_t length = nanoseconds_of(*time) - nanoseconds_of(now);
  return length > 0 ? sleep_for((length + step - 1) / step * step, nullptr) : 0;
}

UVASIM_EXPORT int nanosleep(const timespec* length, timespec* rest) {
  return with_errno(clock_nanosleep(CLOCK_MONOTONIC, 0, length, rest));
}

UVASIM_EXPORT int usleep(useconds_t length) {
  return with_errno(sleep_for(std::int64_t{length} * 1000, nullptr));
}

UVASIM_EXPORT unsigned sleep(unsigned seconds) {
  timespec rest{};
  return sleep_for(seconds * second, &rest) == 0 ? 0 : static_cast<unsigned>(rest.tv_sec);
}

// libstdc++ and Rust wait on futexes through this. It cannot use dlsym, which allocates, while an
// allocator may be the caller.
UVASIM_EXPORT long syscall(long number, ...) noexcept {  // NOLINT(cert-dcl50-cpp)
  std::array<long, 6> words{};
  va_list list;
  va_start(list, number);
  for (long& word : words) word = va_arg(list, long);
  va_end(list);
  if (number != SYS_futex || (static_cast<int>(words[1]) & FUTEX_CMD_MASK) != FUTEX_WAIT_BITSET)
    return system_call(number, words);
  // NOLINTNEXTLINE(performance-no-int-to-ptr)
  return wait_until(reinterpret_cast<const timespec*>(words[3]), [&](const timespec* deadline) {
    words[3] = reinterpret_cast<long>(deadline);
    return system_call(number, words);
  });
}

// The deadline is called `t`.
#define UNTIL(name, parameters, arguments, exceptions)                       \
  UVASIM_EXPORT int name parameters exceptions {                             \
    static auto* const real = hidden<int parameters>(#name);                 \
    return wait_until(t, [&](const timespec* t) { return real arguments; }); \
  }
#define FOR(name, parameters, arguments, length)             \
  UVASIM_EXPORT int name parameters {                        \
    static auto* const real = hidden<int parameters>(#name); \
    return wait_for(length, [&] { return real arguments; }); \
  }

using Time = const timespec*;
using Mutex = pthread_mutex_t*;
constexpr std::int64_t millisecond = second / 1000;

#pragma GCC diagnostic ignored "-Wshadow"
// clang-format off
UNTIL(pthread_cond_timedwait, (pthread_cond_t* c, Mutex m, Time t), (c, m, t), )
UNTIL(pthread_cond_clockwait, (pthread_cond_t* c, Mutex m, clockid_t k, Time t), (c, m, k, t), )
UNTIL(pthread_mutex_timedlock, (Mutex m, Time t), (m, t), noexcept)
UNTIL(pthread_mutex_clocklock, (Mutex m, clockid_t k, Time t), (m, k, t), noexcept)
UNTIL(pthread_rwlock_timedrdlock, (pthread_rwlock_t* l, Time t), (l, t), noexcept)
UNTIL(pthread_rwlock_timedwrlock, (pthread_rwlock_t* l, Time t), (l, t), noexcept)
UNTIL(pthread_rwlock_clockrdlock, (pthread_rwlock_t* l, clockid_t k, Time t), (l, k, t), noexcept)
UNTIL(pthread_rwlock_clockwrlock, (pthread_rwlock_t* l, clockid_t k, Time t), (l, k, t), noexcept)
UNTIL(pthread_timedjoin_np, (pthread_t p, void** r, Time t), (p, r, t), )
UNTIL(sem_timedwait, (sem_t* s, Time t), (s, t), )
UNTIL(sem_clockwait, (sem_t* s, clockid_t k, Time t), (s, k, t), )
UNTIL(cnd_timedwait, (cnd_t* c, mtx_t* m, Time t), (c, m, t), )

FOR(poll, (pollfd* f, nfds_t n, int t), (f, n, t), t * millisecond)
FOR(ppoll, (pollfd* f, nfds_t n, Time t, const sigset_t* s), (f, n, t, s), length_of(t))
FOR(epoll_wait, (int f, epoll_event* e, int n, int t), (f, e, n, t), t * millisecond)
FOR(epoll_pwait, (int f, epoll_event* e, int n, int t, const sigset_t* s), (f, e, n, t, s),
    t * millisecond)
FOR(select, (int n, fd_set* r, fd_set* w, fd_set* e, timeval* t), (n, r, w, e, t),
    t != nullptr ? nanoseconds_of({t->tv_sec, t->tv_usec * 1000}) : 0)
FOR(pselect, (int n, fd_set* r, fd_set* w, fd_set* e, Time t, const sigset_t* s),
    (n, r, w, e, t, s), length_of(t))
// clang-format on

UVASIM_EXPORT int timerfd_settime(int timer, int flags, const itimerspec* times,
                                  itimerspec* earlier) noexcept {
  itimerspec own = *times;
  const std::int64_t first = length_of(&own.it_value);
  if ((flags & TFD_TIMER_ABSTIME) != 0 && first > 0)
    own.it_value = timespec_of(std::max<std::int64_t>(first - program_now().ahead, 1));
  return static_cast<int>(syscall(SYS_timerfd_settime, timer, flags, &own, earlier));
}

// NOLINTEND(bugprone-macro-parentheses,readability-inconsistent-declaration-parameter-name)

}  // namespace uvasim::cudart
