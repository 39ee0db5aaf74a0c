#include "sim/transport/event_queue.hpp"

#include <catch2/catch.hpp>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "sim/transport/calendar.hpp"
#include "sim/transport/fifo.hpp"
#include "sim/transport/kernel.hpp"
#include "sim/transport/pool.hpp"

namespace uvasim {

TEST_CASE("Actions run by their time, and then in the order in which they were added") {
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  std::string order;
  events.at(20ns, [&] { order += 'e'; });
  events.at(10ns, [&] {
    order += 'b';
    events.soon([&] { order += 'd'; });
  });
  events.at(10ns, [&] { order += 'c'; });
  events.soon([&] { order += 'a'; });
  kernel.run();
  CHECK(order == "abcde");
  CHECK(events.now() == 20ns);
}

TEST_CASE("A delay counts from now, and a time that has passed means now") {
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  std::vector<Time> times;
  const auto note = [&] { times.push_back(events.now()); };
  events.at(10ns, [&] {
    events.after(Time{1}, note);
    events.at(3ns, note);
  });
  kernel.run();
  CHECK(times == std::vector<Time>{10ns, 10ns + Time{1}});
}

TEST_CASE("Nothing runs after a stop or an exception") {
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  bool ran = false;
  const auto add_later_actions = [&] {
    events.at(5ns, [&] { ran = true; });
    events.at(9ns, [&] { ran = true; });
  };
  SECTION("stop") {
    events.at(5ns, [&] { events.stop(); });
    add_later_actions();
    kernel.run();
  }
  SECTION("exception") {
    events.at(5ns, [] { throw std::domain_error("broken"); });
    add_later_actions();
    CHECK_THROWS_AS(kernel.run(), std::domain_error);
  }
  CHECK_FALSE(ran);
  CHECK(events.now() == 5ns);
}

TEST_CASE("A time that would soon overflow is refused") {
  Kernel kernel;
  EventQueue& events = kernel.scheduler();
  CHECK_THROWS_AS(events.at(Time::max(), [] {}), std::overflow_error);
}

TEST_CASE("Each queue of a process starts at time zero, whatever the last one left undone") {
  int leftovers_run = 0;
  for (const Time length : {7ns, 3ns, 5ns}) {
    Kernel kernel;
    EventQueue& events = kernel.scheduler();
    CHECK(events.now() == 0ns);
    events.at(length, [&] { events.stop(); });
    events.at(length + 1ns, [&] { ++leftovers_run; });
    kernel.run();
    CHECK(events.now() == length);
  }
  CHECK(leftovers_run == 0);
}

TEST_CASE("A calendar serves by cycle, then in the order of arrival, and ends up empty") {
  using Served = std::vector<std::pair<Cycle, char>>;
  Calendar<char> calendar;
  const auto drain = [&] {
    Served served;
    const auto ignore = [](char /*item*/) {};
    calendar.drain([&](Cycle cycle, char item) { served.emplace_back(cycle, item); }, ignore,
                   ignore);
    return served;
  };
  const Cycle last = 1000 + Calendar<char>::max_cycles - 1;
  calendar.open(1000);
  calendar.add(last, 'e');
  calendar.add(1064, 'c');
  calendar.add(1063, 'b');
  calendar.add(1064, 'd');
  calendar.add(5, 'a');
  CHECK(drain() == Served{{1000, 'a'}, {1063, 'b'}, {1064, 'c'}, {1064, 'd'}, {last, 'e'}});

  calendar.open(2000);
  calendar.add(2064, 'f');
  CHECK(drain() == Served{{2064, 'f'}});

  calendar.open(3000);
  calendar.add_in_order(3000, 'j');
  calendar.add_in_order(2990, 'h');
  calendar.add_in_order(2980, 'g');
  calendar.add_in_order(2990, 'i');
  CHECK(drain() == Served{{3000, 'g'}, {3000, 'h'}, {3000, 'i'}, {3000, 'j'}});
  CHECK(drain().empty());
}

TEST_CASE("A calendar foresees, approaches and serves each item once, in that order") {
  for (const std::size_t count : {1U, 7U, 100U}) {
    Calendar<std::size_t> calendar;
    calendar.open(0);
    for (std::size_t item = 0; item < count; ++item)
      calendar.add(static_cast<Cycle>(item * 37 % 200), item);
    std::vector<std::string> calls(count);
    calendar.drain([&](Cycle /*cycle*/, std::size_t item) { calls.at(item) += 's'; },
                   [&](std::size_t item) { calls.at(item) += 'f'; },
                   [&](std::size_t item) { calls.at(item) += 'a'; });
    CHECK(calls == std::vector<std::string>(count, "fas"));
  }
}

TEST_CASE("A pool's objects keep their address and are lent again") {
  Pool<int> pool;
  const auto first = pool.take();
  const int* address = &pool[first];
  for (int more = 0; more < 1000; ++more) pool.take();
  CHECK(&pool[first] == address);
  pool.give_back(first);
  CHECK(pool.lent() == 1000);
  CHECK(pool.take() == first);
}

TEST_CASE("a queue keeps its order when it grows with its items wrapped round its ring") {
  Fifo<int> queue;
  int added = 0;
  int taken = 0;
  for (int round = 1; round < 40; ++round) {
    for (int each = 0; each < 3; ++each) queue.add() = added++;
    for (int each = 0; each < 2; ++each, queue.pop()) REQUIRE(queue.front() == taken++);
    REQUIRE(std::cmp_equal(queue.size(), round));
    REQUIRE(queue[queue.size() - 1] == added - 1);
  }
  for (; !queue.empty(); queue.pop()) REQUIRE(queue.front() == taken++);
  CHECK(taken == added);
  queue.add() = 7;
  CHECK(queue.front() == 7);
}

}  // namespace uvasim
