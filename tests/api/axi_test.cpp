#include <catch2/catch.hpp>
#include <deque>
#include <mutex>
#include <numeric>
#include <uvasim/axi.hpp>
#include <uvasim/machine.hpp>

namespace uvasim::api {
namespace {

struct AxiBurst {
  enum Kind : std::uint8_t { fixed, incrementing, wrapping };
  std::uint64_t offset = 0;
  std::uint8_t beats = 1;
  std::uint8_t size_bits = 2;
  Kind kind = incrementing;
  std::uint8_t id = 0;
};

/// What the next run's core does on its bus of 32 bits, and what it has seen.
struct AxiScript {
  std::deque<AxiBurst> reads;
  std::deque<AxiBurst> writes;
  std::deque<std::tuple<std::uint32_t, std::uint8_t, bool>> beats;  // data, strobes and last
  std::vector<std::pair<int, std::uint32_t>> read_beats;            // by ID
  std::vector<int> responses;
  std::size_t most_in_flight = 0;
} script;

/// As Verilator would make it. Its one register, of 64 bits, is the base address and starts it. It
/// offers data before addresses, is ready every other cycle, and interrupts when all is answered.
struct ScriptedCore {
  explicit ScriptedCore(Slot& slot)
      : bridge("bridge", slot, {[this] { eval(); }, clock, reset, false}) {
    bridge.add_master(UVASIM_AXI_PINS(m, ));
    bridge.set_registers({s.awvalid,
                          s.awready,
                          s.awaddr,
                          s.wvalid,
                          s.wready,
                          s.wdata,
                          {},
                          s.bvalid,
                          s.bready,
                          {},
                          s.arvalid,
                          s.arready,
                          s.araddr,
                          s.rvalid,
                          s.rready,
                          s.rdata},
                         3);
    bridge.add_interrupt(irq, 5);
  }

  void eval() {
    if (std::exchange(was_high, clock != 0) || clock == 0 || reset != 0) return;
    serve_register();
    take_answers();
    offer(script.reads, m.arvalid, m.arready, m.araddr, m.arlen, m.arsize, m.arburst, m.arid);
    offer(script.writes, m.awvalid, m.awready, m.awaddr, m.awlen, m.awsize, m.awburst, m.awid);
    if (m.wvalid != 0 && m.wready != 0) script.beats.pop_front();
    m.wvalid = script.beats.empty() ? 0 : 1;
    if (m.wvalid != 0) std::tie(m.wdata, m.wstrb, m.wlast) = script.beats.front();
    irq = is_started && in_flight == 0 && script.reads.empty() && script.writes.empty() ? 1 : 0;
  }

  void serve_register() {
    s.bvalid = s.awvalid;
    s.rvalid = s.arvalid;
    s.rdata = static_cast<std::uint32_t>(base >> 8 * s.araddr);
    if (s.awvalid != 0) base |= std::uint64_t{s.wdata} << 8 * s.awaddr;
    is_started = is_started || (s.awvalid != 0 && s.awaddr == 4);
    s.awready = s.wready = s.arready = 1;
  }

  void take_answers() {
    if (m.rvalid != 0 && m.rready != 0) script.read_beats.emplace_back(m.rid, m.rdata);
    for (const auto& [ends, response] :
         {std::pair(m.rvalid & m.rready & m.rlast, m.rresp), {m.bvalid & m.bready, m.bresp}}) {
      if (ends == 0) continue;
      script.responses.push_back(response);
      --in_flight;
    }
    m.rready = m.bready ^= 1;
  }

  void offer(std::deque<AxiBurst>& bursts, std::uint8_t& valid, std::uint8_t ready,
             std::uint64_t& address, std::uint8_t& length, std::uint8_t& size, std::uint8_t& kind,
             std::uint8_t& id) {
    if (valid != 0 && ready != 0) {
      bursts.pop_front();
      script.most_in_flight = std::max(script.most_in_flight, ++in_flight);
    }
    valid = is_started && !bursts.empty() ? 1 : 0;
    if (valid == 0) return;
    const AxiBurst& next = bursts.front();
    std::tie(address, length, size, kind, id) =
        std::tuple(base + next.offset, next.beats - 1, next.size_bits, next.kind, next.id);
  }

  struct Port {
    std::uint8_t awvalid, awready, wvalid, wready, wstrb, bvalid, bready, bresp, arvalid, arready,
        rvalid, rready, rresp, awid, awlen, awsize, awburst, wlast, bid, arid, arlen, arsize,
        arburst, rid, rlast;
    std::uint64_t awaddr, araddr;
    std::uint32_t wdata, rdata;
  };
  Port m{};
  Port s{};
  std::uint8_t clock = 0;
  std::uint8_t reset = 0;
  std::uint8_t irq = 0;
  bool was_high = false;
  bool is_started = false;
  std::uint64_t base = 0;
  std::size_t in_flight = 0;
  AxiBridge bridge;
};

/// On 8 KiB in which each byte is the low byte of its offset.
Result run_script(AxiScript wanted, const std::string& then = "interrupt: {vector: 5}") {
  static std::once_flag added;
  std::call_once(added, [] {
    add_device_model("scripted", [](Slot& slot) { return std::make_shared<ScriptedCore>(slot); });
  });
  script = std::move(wanted);
  return Machine("classroom")
      .add_node("card", "{type: external, model: scripted, parent: root}")
      .run(Workload()
               .add_buffer("a", "{size: 8 KiB, memory: pinned, fill: iota, page_size: 4 KiB}")
               .add_step("mmio: {write: 0, address_of: a}")
               .add_step(then)
               .keep("a"));
}

using ReadBeats = std::vector<std::pair<int, std::uint32_t>>;

}  // namespace

TEST_CASE("Each kind of AXI burst reads its own bytes, on its own lanes") {
  const auto beats_of = [](AxiBurst burst) {
    REQUIRE(run_script({.reads = {burst}}).status == Status::ok);
    return script.read_beats;
  };
  CHECK(beats_of({.offset = 6, .beats = 2}) == ReadBeats{{0, 0x07060000}, {0, 0x0b0a0908}});
  CHECK(beats_of({.offset = 3, .beats = 2, .size_bits = 0}) ==
        ReadBeats{{0, 0x03000000}, {0, 0x04}});
  CHECK(beats_of({.offset = 12, .beats = 2, .kind = AxiBurst::wrapping}) ==
        ReadBeats{{0, 0x0f0e0d0c}, {0, 0x0b0a0908}});
  CHECK(beats_of({.offset = 4, .beats = 2, .kind = AxiBurst::fixed, .id = 3}) ==
        ReadBeats{{3, 0x07060504}, {3, 0x07060504}});
}

TEST_CASE(
    "An AXI write changes the bytes of its strobes, even if its data comes before its address") {
  const Result result = run_script(
      {.writes = {{.offset = 4, .beats = 2}, {.offset = 14, .size_bits = 1}},
       .beats = {
           {0xaabbccdd, 0b1001, false}, {0x11223344, 0b0000, true}, {0x55667788, 0b1100, true}}});
  const std::vector<std::uint32_t> words = result.values<std::uint32_t>("a");
  CHECK(std::vector(words.begin(), words.begin() + 4) ==
        std::vector<std::uint32_t>{0x03020100, 0xaa0605dd, 0x0b0a0908, 0x55660d0c});
  CHECK(script.responses == std::vector{0, 0});
  CHECK(result.stats.at("card.interrupts") == 1);
}

TEST_CASE("Many AXI bursts are in flight, and only those of one ID keep their order") {
  AxiScript wanted{.reads = {{.offset = 0}}};
  for (std::uint64_t burst = 1; burst < 40; ++burst)
    wanted.reads.push_back({.offset = 4 * burst, .id = 1});
  wanted.reads.front() = {.offset = 4096, .beats = 200, .size_bits = 0, .kind = AxiBurst::fixed};
  run_script(wanted);
  CHECK(script.most_in_flight == 40);
  std::erase_if(script.read_beats, [](const auto& beat) { return beat.first == 0; });
  REQUIRE(script.read_beats.size() == 39);
  CHECK(std::ranges::is_sorted(script.read_beats));
}

TEST_CASE("An AXI burst that the IOMMU refuses gets an error, and is a fault") {
  const Result result = run_script({.reads = {{.offset = 8192}}});
  CHECK(script.responses == std::vector{2});
  CHECK(result.faults.at(0).kind == "iommu_fault");
}

TEST_CASE("A burst that AXI does not allow is bad input") {
  CHECK_THROWS_WITH(
      run_script({.reads = {{.offset = 4092, .beats = 2}}}),
      Catch::Contains("'scripted' in card broke AXI's rules") && Catch::Contains("4 KiB"));
  CHECK_THROWS_WITH(run_script({.reads = {{.size_bits = 3}}}),
                    Catch::Contains("wider than its bus"));
  CHECK_THROWS_WITH(run_script({.writes = {{.beats = 2}}, .beats = {{0, 15, true}}}),
                    Catch::Contains("wlast is high at beat 1 of 2"));
}

TEST_CASE("Registers are read a word at a time, and end at the slave's address bits") {
  const Result result = run_script({}, "mmio: {name: back, read: 0, size: 8}");
  CHECK(result.step("back").value ==
        run_script({}, "mmio: {name: back, read: 0}").step("back").value);
  CHECK(result.step("back").value.value() % 4096 == 0);
  CHECK(result.step("back").value != 0U);
  CHECK(run_script({}, "mmio: {read: 8}").faults.at(0).kind == "illegal_address");
}

TEST_CASE("An interrupt is taken once, and only by its vector") {
  CHECK(run_script({}, "interrupt: {timeout: 20 us}").faults.at(0).kind == "watchdog");
  const Result twice =
      run_script({}, "repeat: {times: 2, steps: [interrupt: {vector: 5, timeout: 20 us}]}");
  CHECK(twice.steps.size() == 3);
  CHECK_THAT(twice.faults.at(0).message, Catch::Contains("interrupt 5 has not come after 20 us"));
}

}  // namespace uvasim::api
