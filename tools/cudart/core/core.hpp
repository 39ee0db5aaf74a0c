#pragma once

#include <dlfcn.h>
#include <sys/types.h>

#include <ctime>

#include "sim/formats/cuda/shared_clock.hpp"
#include "tools/cudart/client.hpp"

namespace uvasim::cudart {

// connection.cpp

/// What the program has inherited; all are -1 if uvasim did not start it.
struct Descriptors {
  int control = -1;
  int memory = -1;
  int clock = -1;
};
Descriptors find_descriptors();
/// Ends the program, which cannot go on without the simulator.
[[noreturn]] void give_up();
/// Whether the devices had work left at this thread's last call.
bool has_left_work();

// registrations.cpp

/// What a program registers as it starts waits for its first real call, so that it may fork before
/// that. False for any other call, and once they have been sent.
bool keep_if_registration(const link::Call& call);
void send_registrations(void (*send)(const link::Call&));

// clocks.cpp

/// While this lives, the time that passes is not the program's own.
class InCall {
 public:
  InCall();
  InCall(const InCall&) = delete;
  InCall& operator=(const InCall&) = delete;
  ~InCall();

 private:
  std::int64_t simulated_before_ = 0;
};
/// From now on the process's CPU time leaves out this thread's.
void hide_own_cpu_time();

/// In nanoseconds, on the program's monotonic clock.
struct Moment {
  std::int64_t time = 0;
  std::int64_t ahead = 0;  // of the host's clocks
};
Moment program_now();
std::int64_t simulated_so_far();
/// Puts this thread's clocks forward if they show less.
void have_reached(std::int64_t time);
std::int64_t host_time(clockid_t clock);

constexpr std::int64_t second = 1'000'000'000;
/// Those that mean "never" stay far away, without overflowing.
constexpr std::int64_t nanoseconds_of(const timespec& time) {
  constexpr std::int64_t far = 4 * second;
  return (time.tv_sec < far ? time.tv_sec : far) * second + time.tv_nsec;
}
constexpr timespec timespec_of(std::int64_t time) {
  return time > 0 ? timespec{time / second, time % second} : timespec{};
}

// orders.cpp

/// Never returns.
void obey_orders(int socket, int shared_file);
/// Waits while pages are lent or taken back, and says whether any were since this thread last
/// asked.
bool were_pages_moved();
bool has_lent_pages();
/// Gives this process a copy of its own of lent pages.
bool take_back(const link::Order& order);

// forks.cpp

/// From now on, a forked child shares no lent page with its parent.
void separate_forks();

// shared_mappings.cpp

/// mmap as the system has it.
void* map_plainly(void* address, std::size_t bytes, int protection, int flags, int file,
                  off_t offset);

// faults.cpp

void catch_faults();
/// Lets this thread take a fault on its own stack's pages. Gives what is to be freed, or null.
void* add_signal_stack();
void remove_signal_stack(void* stack);

/// The function of this name that ours hides.
template <class Function>
Function* hidden(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

}  // namespace uvasim::cudart
