// A program's clocks. These cases are run with launches that take 100 s, so that a clock which
// shows simulated time cannot be mistaken for one that does not.

#include <poll.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <condition_variable>
#include <ctime>
#include <future>
#include <thread>

#include "tests/guest/guest.hpp"

namespace guest {
namespace {

using namespace std::chrono_literals;
using Steady = std::chrono::steady_clock;

long seconds_of(clockid_t clock) {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec;
}

std::array<long, 9> all_clocks() {
  timeval day{};
  gettimeofday(&day, nullptr);
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return {seconds_of(CLOCK_MONOTONIC),
          seconds_of(CLOCK_MONOTONIC_RAW),
          seconds_of(CLOCK_REALTIME),
          seconds_of(CLOCK_PROCESS_CPUTIME_ID),
          day.tv_sec,
          std::time(nullptr),
          std::clock() / CLOCKS_PER_SEC,
          usage.ru_utime.tv_sec,
          Steady::now().time_since_epoch() / 1s};
}

void launch_and_wait() {
  int* buffer = nullptr;
  OK(cudaMalloc(&buffer, bytes));
  OK(launch(increase, buffer));
  OK(cudaDeviceSynchronize());
}

const Case clocks("clocks", [] {
  const auto before = all_clocks();
  launch_and_wait();
  const auto after = all_clocks();
  for (std::size_t clock = 0; clock < before.size(); ++clock)
    EXPECT((after[clock] - before[clock] + 1) / 100, 1);

  // Its own computing counts too, or this would not end.
  for (const auto start = Steady::now(); Steady::now() - start < 5ms;) {
  }
});

const Case timeouts("timeouts", [] {
  launch_and_wait();
  const auto lasts_its_time = [](const auto& wait) {
    const auto start = Steady::now();
    wait();
    const auto length = Steady::now() - start;
    return length >= 10ms && length < 90s;
  };
  std::mutex mutex;
  std::unique_lock lock(mutex);
  std::condition_variable never;
  std::promise<void> promise;
  EXPECT(lasts_its_time([] { usleep(10'000); }), true);
  EXPECT(lasts_its_time([] { std::this_thread::sleep_until(Steady::now() + 10ms); }), true);
  EXPECT(lasts_its_time([] { poll(nullptr, 0, 10); }), true);
  EXPECT(lasts_its_time([&] { never.wait_for(lock, 10ms, [] { return false; }); }), true);
  EXPECT(lasts_its_time([&] { promise.get_future().wait_for(10ms); }), true);
});

const Case devices_seen("count-devices", [] {
  int devices = 0;
  const int error = cudaGetDeviceCount(&devices);
  std::printf("%d %d\n", error, devices);
  int* buffer = nullptr;
  if (error == 0)
    OK(cudaMalloc(&buffer, bytes) + launch(increase, buffer) + cudaDeviceSynchronize());
});

}  // namespace
}  // namespace guest
