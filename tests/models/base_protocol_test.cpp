#include <fmt/format.h>

#include "models/driver/terms/observer.hpp"
#include "models/machine/simulation.hpp"
#include "sim/transport/bus_socket.hpp"
#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

/// Puts a monitor on every bus socket of a machine.
struct ProtocolWatch : driver::Observer {
  void on_start(const driver::ObservedRun& /*run*/) override {
    watch(sc_core::sc_get_top_level_objects());
  }
  void on_finish(Result& /*result*/) override {
    for (const ProtocolMonitor* monitor : monitors) {
      completed += monitor->completed();
      nested_calls += monitor->nested_calls();
    }
  }

  void watch(const std::vector<sc_core::sc_object*>& objects) {
    for (sc_core::sc_object* object : objects) {
      watch(object->get_child_objects());
      auto* socket = dynamic_cast<Monitored*>(object);
      if (socket == nullptr) continue;
      socket->monitor = std::make_unique<ProtocolMonitor>(
          [this, object](ProtocolMonitor::Side /*side*/, std::string_view rule) {
            violations += fmt::format("{}: {}\n", object->name(), rule);
          });
      monitors.push_back(socket->monitor.get());
    }
  }

  std::vector<const ProtocolMonitor*> monitors;
  std::string violations;
  std::uint64_t completed = 0;
  std::uint64_t nested_calls = 0;
};

void check_protocol(const scenario::Scenario& scenario) {
  ProtocolWatch watch;
  const Outcome outcome{simulate(scenario, {.observers = {&watch}})};
  CAPTURE(watch.violations, outcome.complaints());
  CHECK(watch.violations.empty());
  CHECK(watch.nested_calls == 0);
  CHECK(watch.completed > 20);
  CHECK(outcome.complaints().empty());
}

}  // namespace

TEST_CASE("Every socket keeps the base protocol, on each platform and under each design") {
  const std::string platform =
      GENERATE("classroom", "h100-pcie5", "coherent-superchip", "ivybridge-igpu");
  const std::string design = GENERATE("uva", "zero-copy", "managed", "svm");
  const std::string fidelity = GENERATE("fast", "exact");
  CAPTURE(platform, design, fidelity);
  check_protocol(scenario::load_scenario(
      "vector-add", {platform, design, {"params.n=16384", "sim.fidelity=" + fidelity}},
      settings_catalogue()));
}

TEST_CASE("Every socket keeps the base protocol when devices contend, talk directly and fault") {
  const Settings settings =
      GENERATE(Settings{}, Settings{"iommu.mode=disabled"}, Settings{"fpga0.ats=true"},
               Settings{"iommu.queue_entries=1", "*.link.credits.headers=2", "sim.fidelity=exact"});
  CAPTURE(settings);
  check_protocol(load(
      R"(
platform:
  extends: platform.yaml
  links: {bridge: {between: [gpu0, gpu1]}}
buffers:
  host: {size: 64 KiB, memory: pinned}
  gone: {size: 4 KiB, memory: pageable}
  first: {size: 64 KiB, memory: gpu0}
  second: {size: 64 KiB, memory: gpu1}
  card: {size: 64 KiB, memory: fpga0}
steps:
  - peer: {device: gpu0, to: gpu1}
  - register: {buffer: first, device: fpga0}
  - register: {buffer: gone, device: fpga0}
  - copy: {from: host, to: second, stream: a}
  - copy: {from: first, to: second, stream: b}
  - copy: {from: first, to: card, by: fpga0, stream: c}
  - dma: {device: fpga0, write: host, size: 64, stream: d}
  - dma: {device: gpu0, read: host, size: 256, stream: e}
  - sync
  - unregister: {buffer: gone, device: fpga0}
  - dma: {device: fpga0, read: gone, size: 64, count: 4)" +
          std::string(settings == Settings{"iommu.mode=disabled"} ? "}" : ", fault: iommu_fault}"),
      settings));
}

}  // namespace uvasim::testing
