#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <mutex>
#include <uvasim/device_model.hpp>
#include <uvasim/machine.hpp>

#include "docs/examples/tlm-device/running_sum.hpp"
#include "tests/api/mover.hpp"

namespace uvasim::api {
namespace {

using Catch::Contains;
using testing::Mover;

std::shared_ptr<Mover> make_mover(Slot& slot) {
  const sc_core::sc_time pause(static_cast<double>(slot.setting("pause_us")), sc_core::SC_US);
  auto mover =
      std::make_shared<Mover>("mover", static_cast<Mover::Quirk>(slot.setting("quirk")), pause);
  slot.bind_bar(mover->bar);
  slot.bind_dma(mover->dma);
  slot.add_statistic("requests", mover->requests, "Sent");
  return mover;
}

Machine with_mover(Mover::Quirk quirk = Mover::none) {
  static std::once_flag added;
  std::call_once(added, [] {
    add_device_model("mover", make_mover,
                     {{"quirk", 0, "How it errs", 0, 6}, {"pause_us", 0, "Before it starts"}});
  });
  return Machine("classroom")
      .add_node("card", "{type: external, model: mover, parent: switch0}")
      .set("card.custom.mover.quirk", std::to_string(quirk));
}

/// The mover copies 16 KiB from `a` to `b`, with these steps before its start and after.
Workload moving(const std::string& before = "", const std::string& memory = "memory: pinned",
                const std::string& after =
                    "mmio: {name: wait, read: 32, until: 64}, expect: {buffer: b, equals: a}") {
  return Workload::from_yaml(fmt::format(R"(
    buffers:
      a: {{size: 16 KiB, fill: {{random: 1}}, page_size: 4 KiB, {0}}}
      b: {{size: 16 KiB, page_size: 4 KiB, {0}}}
    steps: [register: {{buffer: a, device: card}}, register: {{buffer: b, device: card}},
      mmio: {{write: 0, address_of: a}}, mmio: {{write: 8, address_of: b}},
      mmio: {{write: 16, value: 64}}, {1} mmio: {{write: 24, value: 1}}, {2}])",
                                         memory, before, after));
}

Result run_well(const Machine& machine, const Workload& workload) {
  Result result = machine.run(workload);
  INFO(result.problems());
  REQUIRE(result.status == Status::ok);
  return result;
}

Fault fault_of(const Machine& machine, const Workload& workload) {
  const Result result = machine.run(workload);
  REQUIRE(!result.faults.empty());
  return result.faults.front();
}

Workload one_step(const std::string& step) {
  return Workload().add_buffer("a", "{size: 64}").add_step(step);
}

}  // namespace

TEST_CASE("A model writes only the bytes that it enables") {
  const Result result =
      run_well(with_mover(Mover::uses_byte_enables),
               moving("", "memory: pinned", "mmio: {read: 32, until: 64}").keep("a").keep("b"));
  std::vector<std::uint32_t> wanted = result.values<std::uint32_t>("a");
  for (std::uint32_t& word : wanted) word &= 0xff00ffff;
  CHECK(result.values<std::uint32_t>("b") == wanted);
  CHECK(result.stats.at("card.dma.written_bytes") == 12288);
}

TEST_CASE("A model's DMA crosses the switch and the IOMMU, and moves the data") {
  const Result result = run_well(with_mover(), moving());
  CHECK(result.stats.at("card.custom.requests") == 128);
  CHECK(result.stats.at("card.dma.read_bytes") == 16384);
  CHECK(result.stats.at("card.dma.written_bytes") == 16384);
  CHECK(result.stats.at("iommu.iotlb.card.misses") == 8);
  CHECK(result.stats.at("switch0.link.upstream_bytes") ==
        result.stats.at("card.link.upstream_bytes"));
  CHECK(result.stats.at("switch0.link.upstream_bytes") > 16384);
}

TEST_CASE("A model reaches the host's memory under each design and mode of the IOMMU") {
  Machine machine = with_mover();
  machine.set_design(GENERATE("separate", "uva", "uva-pinned", "zero-copy"))
      .set("iommu.mode", GENERATE("disabled", "translate", "nested"))
      .set("sim.fidelity", GENERATE("fast", "exact"));
  run_well(machine, moving("", "type: u8"));
}

TEST_CASE("A model shares the process's tables under svm, and its interface is told to forget") {
  const Result result = run_well(
      with_mover().set_design("svm").set("card.ats", "true"),
      moving("", "type: u8",
             "mmio: {read: 32, until: 64}, expect: {buffer: b, equals: a}, free: {buffer: a}"));
  CHECK(result.stats.at("iommu.ats_requests") >= 8);
  CHECK(result.stats.at("card.atc.hits") + result.stats.at("card.atc.merged") > 0);
}

TEST_CASE("A model works on a GPU's memory once that is registered for it") {
  const Result result =
      run_well(with_mover().set("iommu.mode", "disabled"), moving("", "memory: gpu0"));
  CHECK(result.stats.at("gpu0.link.downstream_bytes") == 16384);
}

TEST_CASE("The link and the requests under way bound a model's speed") {
  const auto time_with = [](const std::string& path, const std::string& value) {
    return run_well(with_mover().set("card.link.gen", "1").set(path, value), moving())
        .step("wait")
        .duration_ns;
  };
  CHECK(time_with("card.link.lanes", "1") > 16384 / 0.25);
  CHECK(time_with("card.link.lanes", "16") < 16384 / 0.25 / 3);
  CHECK(time_with("card.outstanding", "1") > 3 * time_with("card.outstanding", "64"));
}

TEST_CASE("A transfer that the machine refuses is a fault of the step that next asks the device") {
  SECTION("unmapped") {
    const Fault fault =
        fault_of(with_mover(), moving("unregister: {buffer: b},", "memory: pageable"));
    CHECK(std::tuple(fault.kind, fault.device, fault.step) ==
          std::tuple("iommu_fault", "card", "wait"));
    CHECK_THAT(fault.message, Contains("write of 256 bytes"));
  }
  SECTION("at an address that is none, or that has another's PASID") {
    const std::string address =
        GENERATE("0x7000000000000000", "0x85000000000000", "0xffffffffffff");
    CHECK(
        fault_of(with_mover(), moving("mmio: {write: 0, size: 8, value: " + address + "},")).kind ==
        "illegal_address");
  }

  SECTION("or of the run, if none does") {
    CHECK(fault_of(with_mover(),
                   moving("unregister: {buffer: a},", "memory: pageable", "delay: {time: 1 ms}"))
              .kind == "iommu_fault");
  }
}

TEST_CASE("The model sees a refusal too, and the run can go on") {
  run_well(with_mover(), moving("unregister: {buffer: a},", "memory: pageable",
                                "delay: {time: 1 ms}, mmio: {read: 40, fault: iommu_fault}, mmio: "
                                "{read: 40, equals: 64}"));
}

TEST_CASE("A poll waits for a model that is silent for long, and an initiator may end early") {
  const Result result =
      run_well(with_mover(Mover::ends_early).set("card.custom.mover.pause_us", "500"),
               moving("mmio: {write: 16, value: 1},", "memory: pinned",
                      "poll: {at: b, at_least: 1}, delay: {time: 10 us}"));
  CHECK(result.time_ns > 500e3);
}

TEST_CASE("A register's access faults or mismatches as it should") {
  const auto [step, kind, words] = GENERATE(table<std::string, std::string, std::string>({
      {"{read: 2}", "misaligned_address", "not aligned"},
      {"{read: 1 MiB}", "illegal_address", "beyond its bar.size"},
      {"{write: 48, value: 1}", "illegal_address", "TLM_GENERIC_ERROR_RESPONSE"},
      {"{read: 0, until: 1, timeout: 20 us}", "watchdog", "holds 0x0, not 0x1"},
      {"{write: 0, address_of: a}", "iommu_fault", "not mapped for the device"},
  }));
  const Fault fault = fault_of(with_mover(), one_step("mmio: " + step));
  CHECK(fault.kind == kind);
  CHECK_THAT(fault.message, Contains(words));
}

TEST_CASE("A read gives what was written, and an empty slot nothing") {
  const Workload workload = one_step("mmio: {write: 0, size: 8, value: 0xfedcba9876543210}")
                                .add_step("mmio: {read: 0, size: 2, equals: 0x3210}")
                                .add_step("mmio: {read: 0, equals: 1}");
  const Result result = with_mover().run(workload);
  CHECK(result.status == Status::mismatch);
  CHECK(result.steps.at(0).value == std::nullopt);
  CHECK(result.steps.at(2).value == 0x76543210);
  CHECK_THAT(result.json(), Contains(R"("0x76543210")"));
  CHECK_THAT(result.problems(), Contains("holds 0x76543210, not 0x1") && !Contains("not 0x3210"));
  CHECK_THAT(fault_of(with_mover().set("card.model", "none"), workload).message,
             Contains("no model"));
}

TEST_CASE("Steps that an external device cannot take are refused") {
  const auto [step, words] = GENERATE(table<std::string, std::string>({
      {"dma: {device: card, read: a}", "'card' has type external"},
      {"alloc: {buffer: b, size: 4, memory: card}", "'card'"},
      {"mmio: {device: gpu0, read: 0}", "only an external device"},
      {"mmio: {read: 0, size: 3}", "1, 2, 4 or 8"},
      {"mmio: {write: 0, size: 1, value: 256}", "255"},
      {"mmio: {write: 0}", "address_of"},
      {"mmio: {write: 0, until: 1}", "only a 'read'"},
      {"mmio: {read: 0, value: 1}", "only a 'write'"},
      {"mmio: {read: 0, timeout: 1 ms}", "'until'"},
  }));
  CHECK_THROWS_WITH(with_mover().run(one_step(step)), Contains(words));
}

TEST_CASE("A model that breaks the protocol, or reports an error, stops the run and is told why") {
  const auto [quirk, words] = GENERATE(table<Mover::Quirk, std::string>({
      {Mover::ignores_exclusion, "on its DMA socket: BEGIN_REQ must wait"},
      {Mover::leaves_status_unset, "on its BAR socket: a response needs its status"},
      {Mover::blocks_in_method, "only a thread may call it"},
      {Mover::reports_error, "out of order"},
  }));
  CHECK_THROWS_WITH(with_mover(quirk).run(moving()), Contains(words));
  run_well(with_mover(), moving());
}

TEST_CASE("A model needs a name of its own, and settings that hold") {
  with_mover();
  CHECK_THROWS_AS(add_device_model(GENERATE("none", "mover", "a.b"), {}), std::invalid_argument);
  CHECK_THROWS_AS(add_device_model("new", {}, {{"size", 9, "", 0, 8}}), std::invalid_argument);
  CHECK_THROWS_WITH(with_mover().set("card.custom.mover.quirk", "7").run({}),
                    Contains("between 0 and 6"));
}

#ifdef WITH_SYSTEMC_THREADS
TEST_CASE("A model with threads runs again and again, also after a run that ended in its midst") {
  add_device_model("running_sum", [](Slot& slot) {
    auto device = std::make_shared<RunningSum>("running_sum", 256);
    slot.bind_bar(device->registers);
    slot.bind_dma(device->dma);
    return device;
  });
  const Workload sums = Workload::from_file(UVASIM_SOURCE_DIR "/docs/examples/tlm-device/sum.yaml");
  const double time = run_well(Machine(), sums).time_ns;
  for (int run = 0; run < 3; ++run) {
    run_well(with_mover().set("card.model", "running_sum"),
             moving("mmio: {write: 20, value: 1},", "memory: pinned", "sync"));
    CHECK(run_well(Machine(), sums).time_ns == time);
  }
}
#endif

}  // namespace uvasim::api
