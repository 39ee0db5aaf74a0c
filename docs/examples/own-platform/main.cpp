// A platform with its own sc_main, memory and software, and uvasim's link, switch and IOMMU:
//
//   card - link - switch - IOMMU - memory

#include <tlm_utils/simple_initiator_socket.h>

#include <iostream>
#include <uvasim/parts.hpp>

#include "memory.hpp"

namespace {

constexpr std::uint64_t page = 4096;
constexpr std::uint64_t iova = 0x10'0000;

class Platform : public sc_core::sc_module {
 public:
  SC_HAS_PROCESS(Platform);

  explicit Platform(const sc_core::sc_module_name& name) : sc_module(name) {
    card_.bind(link_.from_device);
    link_.to_host.bind(switch_.from_child(0));
    switch_.to_parent.bind(iommu_.in);
    iommu_.out.bind(memory_.for_data);
    iommu_.tables.bind(memory_.for_tables);
    SC_THREAD(run);
  }

  bool has_passed = false;

 private:
  void run() {
    // Four levels of VT-d's tables lie in the pages 1 to 4, and map two pages that are far apart.
    for (std::uint64_t table = 1; table < 4; ++table) set_entry(table, 0, table + 1);
    set_entry(4, iova / page, 20);
    set_entry(4, iova / page + 1, 10);
    iommu_.attach(0, uvasim::api::vtd_table(page));

    bool holds = check("a write to two mapped pages is taken", write(2 * page, 7));
    holds &= check("it has landed in their frames",
                   memory_.bytes[20 * page] == 7 && memory_.bytes[11 * page - 1] == 7);
    set_entry(4, iova / page, 0);
    holds &= check("the IOTLB still has a page that was unmapped", write(64, 8));
    wait(iommu_.invalidate(0, iova, page));
    holds &= check("once that is invalidated, a write is refused", !write(64, 9));

    const auto statistics = iommu_.statistics();
    holds &= check("there were three walks and one fault",
                   statistics.at("page_walks") == 3 && statistics.at("faults") == 1);
    has_passed = holds;
  }

  void set_entry(std::uint64_t table, std::uint64_t index, std::uint64_t frame) {
    constexpr std::uint64_t reads_and_writes = 3;
    const std::uint64_t entry = frame == 0 ? 0 : frame * page | reads_and_writes;
    std::memcpy(&memory_.bytes[table * page + index * sizeof entry], &entry, sizeof entry);
  }

  bool write(unsigned bytes, unsigned char value) {
    std::vector<unsigned char> data(bytes, value);
    tlm::tlm_generic_payload payload;
    payload.set_write();
    payload.set_address(iova);
    payload.set_data_ptr(data.data());
    payload.set_data_length(bytes);
    payload.set_streaming_width(bytes);
    sc_core::sc_time delay;
    card_->b_transport(payload, delay);
    wait(delay);
    return payload.is_response_ok();
  }

  static bool check(const char* claim, bool holds) {
    std::cout << sc_core::sc_time_stamp() << (holds ? ": " : ": NOT SO: ") << claim << '\n';
    return holds;
  }

  tlm_utils::simple_initiator_socket<Platform> card_{"card"};
  uvasim::api::Link link_{"link", {{"gen", "4"}, {"lanes", "4"}}};
  uvasim::api::Switch switch_{"switch", 1, {{"latency", "100 ns"}}};
  uvasim::api::Iommu iommu_{"iommu", {{"iotlb.entries", "32"}, {"walkers", "2"}}};
  Memory memory_{"memory", 32 * page};
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  sc_core::sc_set_time_resolution(1, sc_core::SC_NS);
  Platform platform("platform");
  sc_core::sc_start();
  return platform.has_passed ? 0 : 1;
}
