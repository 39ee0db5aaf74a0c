#include "sim/transport/task.hpp"

#include <catch2/catch.hpp>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "sim/transport/event_queue.hpp"
#include "sim/transport/kernel.hpp"
#include "sim/transport/synchronization.hpp"
#include "sim/transport/task_group.hpp"

namespace uvasim {
namespace {

struct Tasks {
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  TaskGroup group{events};

  Task<int> give_after(Time delay, int value) {
    co_await events.sleep(delay);
    co_return value;
  }
  Task<> throw_after(Time delay, const char* message) {
    co_await events.sleep(delay);
    throw std::runtime_error(message);
  }
  Task<> pause(Time delay) { co_await events.sleep(delay); }
};

}  // namespace

TEST_CASE_METHOD(Tasks, "Awaited tasks take their time in turn and pass their results") {
  int sum = 0;
  const auto add = [&]() -> Task<> {
    sum += co_await give_after(3ns, 1);
    sum += co_await give_after(4ns, 10);
  };
  group.spawn(add());
  kernel.run();
  CHECK(sum == 11);
  CHECK(events.now() == 7ns);
}

TEST_CASE_METHOD(Tasks, "A long loop of tasks that never wait needs no stack") {
  int sum = 0;
  const auto loop = [&]() -> Task<> {
    for (int turn = 0; turn < 200'000; ++turn) sum += co_await give_after(0ns, 1);
  };
  group.spawn(loop());
  CHECK(sum == 200'000);
}

TEST_CASE_METHOD(Tasks, "An exception reaches whoever awaits the task") {
  std::string caught;
  const auto attempt = [&]() -> Task<> {
    try {
      co_await throw_after(2ns, "inner");
    } catch (const std::runtime_error& error) {
      caught = error.what();
    }
  };
  group.spawn(attempt());
  kernel.run();
  CHECK(caught == "inner");
}

TEST_CASE_METHOD(Tasks, "An exception that nobody awaits ends the run") {
  group.spawn(throw_after(2ns, "alone"));
  group.spawn(pause(9ns));
  CHECK_THROWS_WITH(kernel.run(), "alone");
  CHECK(events.now() == 2ns);
}

TEST_CASE_METHOD(Tasks, "when_all waits for every task, even after one has failed") {
  std::vector<Task<>> tasks;
  tasks.push_back(throw_after(5ns, "first"));
  tasks.push_back(throw_after(1ns, "second"));
  tasks.push_back(pause(8ns));
  group.spawn(when_all(std::move(tasks)));
  CHECK_THROWS_WITH(kernel.run(), "first");
  CHECK(events.now() == 8ns);
}

TEST_CASE_METHOD(Tasks, "A callback's answer resumes its task") {
  int value = 0;
  const auto call = [&](auto done) { events.after(6ns, [done] { done(42); }); };
  const auto ask = [&]() -> Task<> { value = co_await answer<int>(call); };
  group.spawn(ask());
  kernel.run();
  CHECK(value == 42);
}

TEST_CASE_METHOD(Tasks, "Destroying a waiting task releases what it holds") {
  const auto held = std::make_shared<int>();
  Latch never(events);
  const auto hold = [&]() -> Task<> {
    const std::shared_ptr<int> copy = held;  // NOLINT(performance-unnecessary-copy-initialization)
    co_await never.wait();
  };
  {
    Task<> task = hold();
    task.start();
    CHECK(held.use_count() == 2);
  }
  CHECK(held.use_count() == 1);
}

TEST_CASE_METHOD(Tasks, "A latch holds tasks until it opens, and none afterwards") {
  Latch latch(events);
  std::string order;
  std::vector<Time> times;
  const auto pass = [&](Time arrival, char name) -> Task<> {
    co_await events.until(arrival);
    co_await latch.wait();
    order += name;
    times.push_back(events.now());
  };
  group.spawn(pass(2ns, 'b'));
  group.spawn(pass(1ns, 'a'));
  group.spawn(pass(9ns, 'c'));
  events.at(5ns, [&] { latch.open(); });
  kernel.run();
  CHECK(order == "abc");
  CHECK(times == std::vector<Time>{5ns, 5ns, 9ns});
}

TEST_CASE_METHOD(Tasks, "A semaphore admits so many tasks at a time, in order") {
  Semaphore semaphore(events, 2);
  std::vector<Time> admitted(5);
  const auto use = [&](Time& when) -> Task<> {
    const ScopeGuard guard = co_await semaphore.hold();
    when = events.now();
    co_await events.sleep(10ns);
  };
  for (Time& when : admitted) group.spawn(use(when));
  kernel.run();
  CHECK(admitted == std::vector<Time>{0ns, 0ns, 10ns, 10ns, 20ns});
}

}  // namespace uvasim
