#include <catch2/catch.hpp>
#include <uvasim/machine.hpp>
#include <uvasim/tlb_policy.hpp>

namespace uvasim::api {
namespace {

struct AlwaysWay : TlbPolicy {
  explicit AlwaysWay(std::uint32_t chosen) : way(chosen) {}
  void on_hit(std::uint32_t /*set*/, std::uint32_t /*way*/) override {}
  void on_fill(std::uint32_t /*set*/, std::uint32_t /*way*/) override {}
  std::uint32_t victim(std::uint32_t /*set*/) override { return way; }

  std::uint32_t way;
};

/// Of three rounds over six pages, with four entries.
double walks_under(const std::string& policy) {
  Machine machine("classroom");
  machine.set("iommu.iotlb.entries", "4").set("iommu.iotlb.ways", "0");
  Workload rounds;
  rounds.add_buffer("pages", "{size: 24 KiB, memory: pinned, page_size: 4 KiB}")
      .add_step("dma: {device: fpga0, read: pages, count: 18, outstanding: 1}");
  return machine.set("iommu.iotlb.replacement", policy).run(rounds).stats.at("iommu.page_walks");
}

}  // namespace

TEST_CASE("A policy can be added after a run, and chosen by its name") {
  CHECK(walks_under("lru") == 18);
  CHECK_THROWS_AS(walks_under("last_way"), InputError);
  add_tlb_policy("last_way",
                 [](const TlbShape& shape) { return std::make_unique<AlwaysWay>(shape.ways - 1); });
  CHECK(walks_under("last_way") == 6 + 3 + 3);  // the first three pages stay
}

TEST_CASE("A policy that chooses no way of the set is stopped") {
  add_tlb_policy("beyond",
                 [](const TlbShape& shape) { return std::make_unique<AlwaysWay>(shape.ways); });
  CHECK_THROWS_WITH(walks_under("beyond"),
                    Catch::Contains("'beyond' chose way 4 of a set that has 4"));
}

TEST_CASE("A policy needs a name of its own") {
  CHECK_THROWS_AS(add_tlb_policy(GENERATE("", "two words"), {}), std::invalid_argument);
}

TEST_CASE("A policy takes the place of a built-in one, but not of one that was added") {
  CHECK(walks_under("fifo") == 18);
  const auto make = [](const TlbShape& /*shape*/) { return std::make_unique<AlwaysWay>(3); };
  add_tlb_policy("fifo", make);
  CHECK(walks_under("fifo") == 12);
  CHECK_THROWS_AS(add_tlb_policy("fifo", make), std::invalid_argument);
}

}  // namespace uvasim::api
