// TLM-2.0's three interfaces, from a GPU through its link, a switch, the root complex and the
// IOMMU.

#include <array>

#include "models/machine/session.hpp"
#include "models/machine/simulation.hpp"
#include "tests/models/bench.hpp"
#include "tests/models/statistic.hpp"

namespace uvasim::testing {
namespace {

using Bytes = std::array<std::byte, 128>;

struct Visitor : sc_core::sc_module {
  Visitor(const sc_core::sc_module_name& name, EventQueue& events, BusInterface& bus)
      : sc_module(name), port("port", events), requester("requester", events) {
    port.out.bind(bus.add_client(0));
    requester.out.bind(bus.add_client(0));
  }

  MemoryPort port;
  pcie::Requester requester;
};

/// The page at `mapped` leads to `frame`, and starts with `known`.
struct PortRig {
  static constexpr PhysicalAddress mapped{0x7000};
  static constexpr PhysicalAddress unmapped{0x8000};
  static constexpr PhysicalAddress frame{GiB};

  PortRig() {
    for (std::size_t at = 0; at < known.size(); ++at) known[at] = static_cast<std::byte>(at + 1);
    hardware.cpu.memory.storage.write(frame, known);
    hardware.iommu_of(0).domain(0).map({mapped.value}, frame, 4 * KiB, 4 * KiB);
  }

  /// Each action runs once all that came before it is long over.
  void then(std::function<void()> action) { events.at(next += 100us, std::move(action)); }
  Bytes in_frame() const {
    Bytes bytes;
    hardware.cpu.memory.storage.read(frame, bytes);
    return bytes;
  }
  Counter count(const std::string& name) const {
    return counter(session.environment.statistics, name);
  }

  scenario::Scenario nothing = load("steps: []");
  Session session{nothing, {}};
  EventQueue& events = session.environment.events;
  driver::Hardware hardware = session.machine.hardware();
  Visitor gpu{"visitor", events, hardware.devices[0]->bus};
  Bytes known{};
  Bytes data{};
  Time next{};
};

}  // namespace

TEST_CASE_METHOD(PortRig, "Debug transport is translated, moves bytes and counts nowhere") {
  then([&] {
    gpu.port.move(false, unmapped, data);
    CHECK(data == Bytes{});
    gpu.port.move(false, mapped, data);
    CHECK(data == known);
    data.fill(std::byte{7});
    gpu.port.move(true, mapped, data);
  });
  session.run();
  CHECK(in_frame()[127] == std::byte{7});
  CHECK(count("gpu0.link.upstream_packets") == 0);
  CHECK(count("iommu.page_walks") == 0);
}

TEST_CASE_METHOD(PortRig, "A direct pointer holds for one page, until the IOMMU is invalidated") {
  then([&] {
    REQUIRE(gpu.port.find(mapped + 5) != nullptr);
    *gpu.port.to_write(mapped + 5) = std::byte{99};
    CHECK(gpu.port.find(unmapped) == nullptr);
    CHECK(gpu.port.find(mapped) != nullptr);
    hardware.iommu_of(0).domain(0).unmap({mapped.value}, 4 * KiB);
    hardware.iommu_of(0).invalidate(hardware.iommu_of(0).domain(0), {mapped.value}, 4 * KiB);
    CHECK(gpu.port.find(mapped) == nullptr);
  });
  session.run();
  CHECK(in_frame()[5] == std::byte{99});
}

TEST_CASE_METHOD(PortRig, "A blocking call takes as long as a non-blocking one, and counts alike") {
  const bool is_write = GENERATE(false, true);
  std::vector<double> times;
  const auto without_blocking = [&] {
    gpu.requester.submit({.is_write = is_write, .address = mapped, .data = data},
                         [&, start = events.now()](pcie::BusStatus) {
                           times.push_back(to_nanoseconds(events.now() - start));
                         });
  };
  then(without_blocking);  // which walks
  then(without_blocking);
  then([&] {
    data.fill(std::byte{7});
    const Time done = gpu.port.transfer(is_write, mapped, data, events.now());
    times.push_back(to_nanoseconds(done - events.now()));
  });
  session.run();

  REQUIRE(times.size() == 3);
  CHECK(times[2] == Approx(times[1]).margin(1));
  CHECK(times[2] > (is_write ? 1 : 2) * (100 + 150 + 100 + 100));  // links, switch and root complex
  CHECK(data == in_frame());
  CHECK((data == known) == !is_write);
  CHECK(count("switch0.link.upstream_packets") == 3);
  CHECK(count("iommu.iotlb.hits") == 2);
}

TEST_CASE_METHOD(PortRig, "A miss declines a call that may be declined, and walks for any other") {
  then([&] {
    gpu.port.sideband.may_decline = true;
    gpu.port.transfer(false, mapped, data, events.now());
    CHECK_FALSE(gpu.port.was_served());
    CHECK(count("gpu0.link.upstream_packets") == 0);

    gpu.port.sideband.may_decline = false;
    gpu.port.transfer(false, mapped, data, events.now());
    CHECK(gpu.port.was_served());
    gpu.port.transfer(false, unmapped, data, events.now());
    CHECK_FALSE(gpu.port.was_served());
  });
  session.run();
  CHECK(data == known);
  CHECK(count("iommu.faults") == 1);
}

TEST_CASE("A cache that keeps page tables does not make a memory node free") {
  const auto chase = [](const std::string& keeps) {
    return run(R"(
platform:
  extends: platform.yaml
  nodes: {cxl0: {type: memory, parent: root, link: {latency: 1 us}}}
buffers: {far: {size: 16 KiB, memory: cxl0, fill: {ring: 1, stride: 64}}}
steps: [host: {name: chase, read: far, pattern: chase, count: 256}])",
               {"cpu.l3_cache.keeps_tables=" + keeps})
        .duration("chase");
  };
  CHECK(chase("true") > 256 * 2000);
  CHECK(chase("true") == Approx(chase("false")).epsilon(0.01));
}

}  // namespace uvasim::testing
