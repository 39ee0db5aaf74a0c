#include <tlm_utils/simple_initiator_socket.h>

#include <catch2/catch.hpp>
#include <deque>
#include <uvasim/parts.hpp>

#include "docs/examples/own-platform/memory.hpp"

namespace uvasim::api {
namespace {

using sc_core::sc_time;
constexpr std::uint64_t page = 4096;
constexpr std::uint64_t large_page = 512 * page;
constexpr std::uint64_t bar = std::uint64_t{1} << 36;

/// Three cards behind a switch and an IOMMU that knows two. The second has memory at `bar`.
class Bench : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Bench);

  explicit Bench(const sc_core::sc_module_name& name) : sc_module(name) {
    for (std::uint16_t card = 0; card < 3; ++card) {
      Link& link =
          links_.emplace_back(sc_core::sc_gen_unique_name("link"),
                              Settings{{"gen", "3"}, {"lanes", "4"}, {"latency", "50 ns"}}, card);
      cards_.emplace_back(sc_core::sc_gen_unique_name("card")).bind(link.from_device);
      link.to_host.bind(switch_.from_child(card));
      switch_.to_child(card).bind(link.from_host);
    }
    host_.bind(switch_.from_parent);
    links_[1].to_device.bind(peer_);
    peer_.register_b_transport(this, &Bench::answer_at_bar);
    switch_.add_bar(1, bar, 1024 * page);
    switch_.to_parent.bind(iommu_.in);
    iommu_.out.bind(memory_.for_data);
    iommu_.tables.bind(memory_.for_tables);
    SC_THREAD(run);
  }

  bool has_ended = false;

 private:
  using Socket = tlm_utils::simple_initiator_socket<Bench>;

  void run() {
    write_tables();
    check_permissions();
    check_data();
    check_times();
    has_ended = true;
  }

  // Card 0 has Sv39, with a page, one that is only read, and one of 2 MiB. Card 1 has VT-d's three
  // levels, of which the root forbids writes.
  void write_tables() {
    const auto set = [this](std::uint64_t table, std::uint64_t index, std::uint64_t word) {
      std::memcpy(&memory_.bytes[table * page + 8 * index], &word, 8);
    };
    set(1, 0, 2 << 10 | 1);
    set(2, 0, 3 << 10 | 1);
    set(2, 1, 512 << 10 | 7);
    set(3, 0, 30 << 10 | 7);
    set(3, 1, 20 << 10 | 3);
    iommu_.attach(0, riscv_table(page));
    set(4, 0, 5 * page | 1);
    set(5, 0, large_page | 0x83);
  }

  void check_permissions() {
    CHECK(send(cards_[0], true, 0, 64) == tlm::TLM_OK_RESPONSE);
    CHECK(send(cards_[0], false, page, 64) == tlm::TLM_OK_RESPONSE);
    CHECK(send(cards_[0], true, page, 64) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(send(cards_[0], false, page, 2 * page) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(send(cards_[0], false, std::uint64_t{1} << 39, 64) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(send(cards_[1], false, 0, 64) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    iommu_.attach(1, vtd_table(4 * page, 3));
    CHECK(send(cards_[1], false, 0, 64) == tlm::TLM_OK_RESPONSE);
    CHECK(send(cards_[1], true, 0, 64) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    CHECK(send(cards_[2], false, 0, 64) == tlm::TLM_GENERIC_ERROR_RESPONSE);
    payload_.set_extension(new DeviceTag(0));
    CHECK(send(cards_[2], true, 0, 64) == tlm::TLM_OK_RESPONSE);
    payload_.free_all_extensions();
    CHECK(send(host_, false, 0, 64) == tlm::TLM_ADDRESS_ERROR_RESPONSE);
    CHECK(send(host_, false, bar, 64) == tlm::TLM_OK_RESPONSE);
  }

  void check_data() {
    data_.assign(2 * page, 9);
    send(cards_[0], true, large_page + 100, 5000);
    CHECK(std::count(&memory_.bytes[large_page], &memory_.bytes[large_page + 2 * page], 9) == 5000);
    data_.assign(2 * page, 0);
    send(cards_[1], false, 99, 2);
    CHECK((data_[0] == 0 && data_[1] == 9));

    memory_.bytes[20 * page] = 4;
    aim(false, page - 1, 2);
    CHECK(cards_[0]->transport_dbg(payload_) == 2);
    CHECK(data_[1] == 4);
    CHECK(iommu_.statistics().at("iotlb.1.misses") == 2);

    memory_.bytes[5 * page] = 0;
    CHECK(send(cards_[1], false, page, 64) == tlm::TLM_OK_RESPONSE);
    wait(iommu_.invalidate(1, page));
    CHECK(send(cards_[1], false, page, 64) == tlm::TLM_GENERIC_ERROR_RESPONSE);
  }

  // The link's own arithmetic is tested elsewhere. Here it must only survive the resolution.
  void check_times() {
    const auto nanoseconds = [this](bool is_write, unsigned bytes) {
      const double start = sc_core::sc_time_stamp().to_seconds();
      CHECK(send(cards_[0], is_write, bar, bytes) == tlm::TLM_OK_RESPONSE);
      return (sc_core::sc_time_stamp().to_seconds() - start) * 1e9;
    };
    const double busy_before = links_[0].statistics().at("upstream_busy_ns");
    const double long_write = nanoseconds(true, 256 * page);
    CHECK(long_write ==
          Approx(links_[0].statistics().at("upstream_busy_ns") - busy_before).epsilon(0.003));
    CHECK(256 * page / long_write > 3.2);
    CHECK(nanoseconds(false, 4) == Approx(2 * (50 + 130 + 50) + 4 * 6.4).margin(8));
    const sc_time first = iommu_.invalidate(0);
    CHECK(first == sc_time(700, sc_core::SC_NS));
    CHECK(iommu_.invalidate(1) == 2 * first);
  }

  void aim(bool is_write, std::uint64_t address, unsigned bytes) {
    data_.resize(std::max<std::size_t>(data_.size(), bytes));
    payload_.set_command(is_write ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    payload_.set_address(address);
    payload_.set_data_ptr(data_.data());
    payload_.set_data_length(bytes);
  }

  tlm::tlm_response_status send(Socket& socket, bool is_write, std::uint64_t address,
                                unsigned bytes) {
    aim(is_write, address, bytes);
    sc_time delay;
    socket->b_transport(payload_, delay);
    return payload_.get_response_status();
  }

  void answer_at_bar(tlm::tlm_generic_payload& payload, sc_time& /*delay*/) {
    payload.set_response_status(tlm::TLM_OK_RESPONSE);
  }

  std::deque<Socket> cards_;
  std::deque<Link> links_;
  Socket host_{"host"};
  tlm_utils::simple_target_socket<Bench> peer_{"peer"};
  Switch switch_{"switch", 3};
  Iommu iommu_{"iommu", {}, 2};
  Memory memory_{"memory", 2 * large_page};
  tlm::tlm_generic_payload payload_;
  std::vector<unsigned char> data_;
};

}  // namespace

TEST_CASE("The parts work in a simulation that is not ours") {
  if (const char* femtoseconds = std::getenv("FEMTOSECONDS"))
    sc_core::sc_set_time_resolution(std::stod(femtoseconds), sc_core::SC_FS);
  CHECK_THROWS_WITH(Link("wrong", {{"lans", "4"}}),
                    Catch::Contains("wrong has no setting 'lans'; did you mean 'lanes'?"));
  CHECK_THROWS_AS(Iommu("wrong", {{"walkers", "0"}}), InputError);
  CHECK_THROWS_AS(Iommu("wrong", {{"mode", "nested"}}), InputError);

  Bench bench("bench");
  sc_core::sc_start();
  CHECK(bench.has_ended);
  CHECK(sc_core::sc_time_stamp() < sc_time(1, sc_core::SC_MS));
}

}  // namespace uvasim::api
