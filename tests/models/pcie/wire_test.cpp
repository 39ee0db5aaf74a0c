#include "models/hardware/pcie/wire.hpp"

#include <catch2/catch.hpp>

#include "models/hardware/pcie/fair_turns.hpp"

namespace uvasim::pcie {

TEST_CASE("A packet that is booked late fills a gap on the wire, or waits for its spell's end") {
  Wire wire;
  CHECK(wire.take(100ns, 10ns, {}) == 110ns);
  CHECK(wire.take(20ns, 10ns, {}) == 30ns);
  CHECK(wire.take(105ns, 10ns, {}) == 120ns);
  CHECK(wire.free_from(50ns) == 50ns);
  CHECK(wire.free_from(101ns) == 120ns);
  CHECK(wire.take(95ns, 10ns, {}) == 125ns);  // the wire never carries two at once
}

TEST_CASE("A sender of bursts gets as many packets through as one of single packets") {
  FairTurns turns(2);
  std::array<std::uint64_t, 2> sent{};
  for (int turn = 0; turn < 900; ++turn) {
    const std::size_t sender = turns.comes_before(1, 0) ? 1 : 0;
    const std::uint64_t packets = sender == 0 ? 8 : 1;
    turns.charge(sender, packets);
    sent[sender] += packets;
  }
  CHECK(sent[0] == 800);
  CHECK(sent[1] == 800);
}

}  // namespace uvasim::pcie
