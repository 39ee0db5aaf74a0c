#include "models/machine/session.hpp"

#include "models/frontends/scenario/scenario_runner.hpp"
#include "models/hardware/device/device_kinds.hpp"
#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

struct ToySettings : DeviceSettings {
  MemorySettings memory;
  Time delay = 1us;

  void declare(SettingsDeclarer& declarer) {
    DeviceSettings::declare(declarer);
    declarer.time("delay", delay, "Before each transfer");
  }
};

class Toy : public Device {
 public:
  Toy(const sc_core::sc_module_name& name, const Context& context, const ToySettings& settings,
      const Attachment& place)
      : Device(name, context, settings, place, {.memory = settings.memory, .clock = {1e9}}),
        engine_("engine", context,
                {memory,
                 bus,
                 direct,
                 recent,
                 nullptr,
                 64 * KiB,
                 Time::zero(),
                 {.latency = settings.delay}}) {}

  DmaEngine& copy_engine(CopyDirection /*direction*/) override { return engine_; }

 private:
  DmaEngine engine_;
};

const bool toy_is_registered = add_device_kind<Toy, ToySettings>("toy", NodeType::fpga);

}  // namespace

TEST_CASE("A kind of device that registers itself has its settings, and takes steps") {
  const std::string text = R"(
platform: {extends: platform.yaml, nodes: {toy0: {type: toy, parent: switch0}}}
buffers: {a: {size: 4 KiB, memory: pinned}}
steps:
  - dma: {name: write, device: toy0, write: a, value: 9, size: 64, count: 1}
  - sync
  - expect: {buffer: a, values: [9, 9]})";
  CHECK(run(text, {"toy0.delay=3us"}).duration("write") - run(text).duration("write") ==
        Approx(2000));
}

TEST_CASE("A session that is run in steps ends as one that is run at once") {
  const std::string text = R"(
buffers:
  a: {size: 64 KiB, memory: pinned, fill: 1}
  b: {size: 64 KiB, memory: managed}
steps:
  - launch: {kernel: add_one, grid: 128, block: 128, args: [a, b]}
  - host: {read: b})";
  const Outcome whole = run(text);
  const Time length = GENERATE(Time(333ns), Time(1us), Time(1s));

  const scenario::Scenario scenario = load(text);
  Session session(scenario, {});
  Result result;
  frontend::ScenarioRunner runner(session.environment, scenario,
                                  driver::processes_of(session.driver), result);
  runner.start();
  std::int64_t steps = 1;
  for (; !session.step(length); ++steps)
    REQUIRE(session.environment.events.now() <= steps * length);
  runner.finish();

  CHECK(session.environment.events.now() == whole.time);
  CHECK(steps == whole.time / length + 1);
  const std::vector<Statistic> stats = session.environment.statistics.snapshot();
  REQUIRE(stats.size() == whole.stats.size());
  for (std::size_t at = 0; at < stats.size(); ++at) {
    CAPTURE(stats[at].name);
    CHECK(stats[at].value == whole.stats[at].value);
  }
}

}  // namespace uvasim::testing
