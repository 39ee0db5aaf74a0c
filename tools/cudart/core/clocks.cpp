// The program's clocks show the simulated time, and that of its own computing.

#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/times.h>
#include <unistd.h>

#include <ctime>

#include "tools/cudart/core/core.hpp"

namespace uvasim::cudart {
namespace {

link::SharedClock* shared_clock = nullptr;
int (*read_host_clock)(clockid_t, timespec*) = nullptr;

// A thread that waits for a real GPU spins, so that is CPU time.
std::atomic<std::int64_t> process_waited;
std::atomic<clockid_t> hidden_cpu_clock;

/// The shared clock may stand still for another thread's call while this one computes or sleeps.
/// Its own clocks then get ahead of the others', or its timeouts would never end.
struct ThreadTime {
  std::int64_t lead = 0;
  std::int64_t waited = 0;
  // When its CPU time was last looked at; `host` is zero if that was before its last call.
  std::int64_t host = 0;
  std::int64_t cpu = 0;
  std::int64_t time = 0;
  std::int64_t latest = 0;
};
UVASIM_THREAD_LOCAL ThreadTime own_time;

[[gnu::constructor]] void find_clocks() {
  read_host_clock = hidden<int(clockid_t, timespec*)>("clock_gettime");
  const int file = find_descriptors().clock;
  void* const page = file < 0 ? MAP_FAILED
                              : map_plainly(nullptr, sizeof(link::SharedClock),
                                            PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (page != MAP_FAILED) shared_clock = static_cast<link::SharedClock*>(page);
  pthread_atfork(nullptr, nullptr, [] {
    process_waited = own_time.waited = own_time.host = 0;
    hidden_cpu_clock = 0;
  });
}

// An allocator may ask before this library is set up.
int read_plainly(clockid_t clock, timespec* time) {
  return read_host_clock != nullptr ? read_host_clock(clock, time)
                                    : static_cast<int>(syscall(SYS_clock_gettime, clock, time));
}

std::int64_t added_to(clockid_t clock) {
  if (clock == CLOCK_THREAD_CPUTIME_ID) return own_time.waited;
  if (clock != CLOCK_PROCESS_CPUTIME_ID) return clock < 0 ? 0 : program_now().ahead;
  const clockid_t ours = hidden_cpu_clock;
  return process_waited - (ours != 0 ? host_time(ours) : 0);
}

std::int64_t program_time(clockid_t clock) {
  // The coarse clocks would lag behind the difference.
  if (clock == CLOCK_MONOTONIC || clock == CLOCK_MONOTONIC_COARSE) return program_now().time;
  const std::int64_t added = added_to(clock);
  return added + host_time(clock == CLOCK_REALTIME_COARSE ? CLOCK_REALTIME : clock);
}

timeval timeval_of(std::int64_t time) {
  const timespec parts = timespec_of(time);
  return {parts.tv_sec, parts.tv_nsec / 1000};
}

}  // namespace

std::int64_t host_time(clockid_t clock) {
  timespec time{};
  read_plainly(clock, &time);
  return nanoseconds_of(time);
}

Moment program_now() {
  constexpr std::int64_t between_looks = 100'000;
  const std::int64_t host = host_time(CLOCK_MONOTONIC);
  if (shared_clock == nullptr) return {host, 0};
  ThreadTime& own = own_time;
  std::int64_t time = std::max(shared_clock->time_at(host) + own.lead, own.latest);
  if (host - own.host > between_looks) {
    const std::int64_t cpu = host_time(CLOCK_THREAD_CPUTIME_ID);
    const std::int64_t missed = own.host != 0 ? own.time + cpu - own.cpu - time : 0;
    if (missed > between_looks / 2) {
      own.lead += missed;
      time += missed;
    }
    own.host = host;
    own.cpu = cpu;
    own.time = time;
  }
  own.latest = time;
  return {time, time - host};
}

std::int64_t simulated_so_far() {
  return shared_clock != nullptr ? shared_clock->simulated.load() : 0;
}

void have_reached(std::int64_t time) {
  own_time.lead += std::max<std::int64_t>(time - program_now().time, 0);
}

void hide_own_cpu_time() {
  clockid_t clock = 0;
  if (pthread_getcpuclockid(pthread_self(), &clock) == 0) hidden_cpu_clock = clock;
}

InCall::InCall() : simulated_before_(simulated_so_far()) {
  if (shared_clock == nullptr) return;
  if (own_time.host != 0) program_now();
  shared_clock->begin_call(host_time(CLOCK_MONOTONIC));
}

InCall::~InCall() {
  if (shared_clock == nullptr) return;
  const std::int64_t waited = simulated_so_far() - simulated_before_;
  process_waited += waited;
  own_time.waited += waited;
  own_time.host = 0;
  shared_clock->end_call(host_time(CLOCK_MONOTONIC));
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

UVASIM_EXPORT int clock_gettime(clockid_t clock, timespec* time) noexcept {
  const int outcome = read_plainly(clock, time);
  if (outcome == 0) *time = timespec_of(program_time(clock));
  return outcome;
}

// By another name, since libc declares that `now` is never null, which it may be.
UVASIM_EXPORT int time_of_day(timeval* now, void* zone) noexcept __asm__("gettimeofday");
int time_of_day(timeval* now, void* zone) noexcept {
  if (now != nullptr) *now = timeval_of(program_time(CLOCK_REALTIME));
  return zone != nullptr ? static_cast<int>(syscall(SYS_gettimeofday, nullptr, zone)) : 0;
}

UVASIM_EXPORT time_t time(time_t* kept) noexcept {
  const time_t now = program_time(CLOCK_REALTIME) / second;
  if (kept != nullptr) *kept = now;
  return now;
}

UVASIM_EXPORT int timespec_get(timespec* now, int base) noexcept {
  if (base != TIME_UTC) return 0;
  *now = timespec_of(program_time(CLOCK_REALTIME));
  return base;
}

UVASIM_EXPORT clock_t clock() noexcept {
  return program_time(CLOCK_PROCESS_CPUTIME_ID) / (second / CLOCKS_PER_SEC);
}

UVASIM_EXPORT int getrusage(int who, rusage* usage) noexcept {
  const int outcome = static_cast<int>(syscall(SYS_getrusage, who, usage));
  if (outcome != 0 || who == RUSAGE_CHILDREN) return outcome;
  const std::int64_t user = usage->ru_utime.tv_sec * second + usage->ru_utime.tv_usec * 1000;
  usage->ru_utime =
      timeval_of(user + (who == RUSAGE_THREAD ? own_time.waited : process_waited.load()));
  return 0;
}

UVASIM_EXPORT clock_t times(tms* used) noexcept {
  const std::int64_t tick = second / sysconf(_SC_CLK_TCK);
  tms all{};
  syscall(SYS_times, &all);
  all.tms_utime += process_waited / tick;
  void* const volatile wanted = used;  // Linux takes null, whatever libc declares
  if (wanted != nullptr) *used = all;
  return program_now().time / tick;
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)

}  // namespace uvasim::cudart
