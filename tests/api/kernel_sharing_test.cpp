// Models that use SystemC's kernel as if it were their own. Their sockets have threads.
#ifdef WITH_SYSTEMC_THREADS

#include <tlm_utils/multi_passthrough_initiator_socket.h>
#include <tlm_utils/simple_target_socket.h>

#include <array>
#include <catch2/catch.hpp>
#include <mutex>
#include <uvasim/device_model.hpp>
#include <uvasim/machine.hpp>

namespace uvasim::api {
namespace {

/// Clocked and loosely timed. A write to a register does what that is named after.
class Tenant : public sc_core::sc_module {
 public:
  enum Register : std::uint8_t { fetch, reset, hang, stop, pause };

  SC_HAS_PROCESS(Tenant);
  explicit Tenant(const sc_core::sc_module_name& name) : sc_module(name) {
    bar.register_b_transport(this, &Tenant::answer);
    SC_THREAD(work);
    worker_ = sc_core::sc_get_last_created_process_handle();
  }

  tlm_utils::simple_target_socket<Tenant> bar{"bar"};
  tlm_utils::multi_passthrough_initiator_socket<Tenant, 128> dma{"dma"};
  std::uint64_t last_word = 0;
  std::uint64_t fetches = 0;
  std::uint64_t endings = 0;

 private:
  void answer(tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
    switch (payload.get_address() / 8) {
      case fetch:
        std::memcpy(&address_, payload.get_data_ptr(), sizeof address_);
        return started_.notify();
      case reset: return worker_.reset();
      case hang: return wait(never_);
      case stop: return sc_core::sc_stop();
      default: return sc_core::sc_pause();
    }
  }

  void work() {
    for (;;) {
      wait(started_);
      std::vector<std::uint32_t> words(4096);
      tlm::tlm_generic_payload payload;
      payload.set_read();
      payload.set_address(address_);
      payload.set_data_ptr(reinterpret_cast<unsigned char*>(words.data()));
      payload.set_data_length(words.size() * sizeof words[0]);
      sc_core::sc_time delay;
      dma[0]->b_transport(payload, delay);
      last_word = words.back();
      ++fetches;
    }
  }

  void end_of_simulation() override { ++endings; }

  sc_core::sc_clock clock_{"clock", 10, sc_core::SC_US};
  sc_core::sc_event started_;
  sc_core::sc_event never_;
  sc_core::sc_process_handle worker_;
  std::uint64_t address_ = 0;
};

Result run_tenant(const std::vector<std::string>& steps) {
  static std::once_flag added;
  std::call_once(added, [] {
    add_device_model("tenant", [](Slot& slot) {
      auto tenant = std::make_shared<Tenant>("tenant");
      slot.bind_bar(tenant->bar);
      slot.bind_dma(tenant->dma);
      slot.add_statistic("last_word", tenant->last_word, "");
      slot.add_statistic("fetches", tenant->fetches, "");
      slot.add_statistic("endings", tenant->endings, "");
      return tenant;
    });
  });
  Workload workload;
  workload.add_buffer("a", "{type: u32, count: 4096, fill: iota, memory: pinned}");
  for (const std::string& step : steps) workload.add_step(step);
  return Machine("classroom")
      .add_node("card", "{type: external, model: tenant, parent: switch0}")
      .run(workload);
}

std::string poke(Tenant::Register which) {
  return "mmio: {write: " + std::to_string(8 * which) +
         (which == Tenant::fetch ? ", address_of: a}" : ", value: 1}");
}

const std::string long_enough = "delay: {time: 200 ms}";

}  // namespace

TEST_CASE("A multi-socket masters DMA, a pause changes nothing, and the model hears of the end") {
  const Result result = run_tenant({poke(Tenant::pause), poke(Tenant::fetch), long_enough});
  CHECK(result.status == Status::ok);
  CHECK(result.stats.at("card.custom.last_word") == 4095);
  CHECK(result.stats.at("card.custom.endings") == 1);
}

TEST_CASE("A thread may be reset while its transfer is under way") {
  const Result result = run_tenant(
      {poke(Tenant::fetch), poke(Tenant::reset), long_enough, poke(Tenant::fetch), long_enough});
  CHECK(result.stats.at("card.dma.read_bytes") == 2 * 16384);
  CHECK(result.stats.at("card.custom.fetches") == 1);
}

TEST_CASE("A clocked model that never answers is a deadlock") {
  const Result result = run_tenant({poke(Tenant::hang)});
  REQUIRE(result.faults.size() == 1);
  CHECK(result.faults[0].kind == "deadlock");
  CHECK(result.time_ns == Approx(100e6).epsilon(0.001));
}

TEST_CASE("A model that stops the kernel, or changes its resolution, is told so") {
  CHECK_THROWS_WITH(run_tenant({poke(Tenant::stop), long_enough}), Catch::Contains("sc_stop"));

  add_device_model("coarse", [](Slot& /*slot*/) {
    sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
    return nullptr;
  });
  CHECK_THROWS_WITH(Machine("classroom")
                        .add_node("card", "{type: external, model: coarse, parent: root}")
                        .run({}),
                    Catch::Contains("resolution"));
}

}  // namespace uvasim::api

#endif
