#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <mutex>
#include <uvasim/machine.hpp>
#include <uvasim/translation_policies.hpp>

#include "docs/examples/eviction-policy/block_stride.hpp"
#include "docs/examples/eviction-policy/clock.hpp"
#include "docs/examples/eviction-policy/lfu.hpp"
#include "docs/examples/eviction-policy/refault.hpp"

namespace uvasim::api {
namespace {

struct BeyondTheQueue : EvictionPolicy {
  std::size_t victim(EvictionQueue& queue) override { return queue.size(); }
};

struct Throwing : WalkScheduler {
  std::size_t choose(const std::vector<WaitingWalk>& walks) override {
    return walks.at(walks.size()).reads;
  }
};

/// The buffer "cold" stays with the CPU, and the buffer "astray" goes nowhere.
struct ByBuffer : PlacementPolicy {
  std::string place(const Demand& demand) override {
    return std::string(demand.block.buffer == "cold"     ? "cpu"
                       : demand.block.buffer == "astray" ? "root"
                                                         : demand.processor);
  }
  bool follows_counters(const Demand& /*demand*/) override { return false; }
};

struct Leaping : TlbPrefetcher {
  explicit Leaping(const Site& site)
      : pages(site.setting("pages")), misses(site.add_statistic("misses", "Seen")) {}
  std::vector<std::uint64_t> on_miss(const TlbMiss& miss) override {
    ++misses;
    return {miss.page + pages * miss.page_bytes, ~std::uint64_t{0}};
  }
  std::uint64_t pages;
  std::uint64_t& misses;
};

struct NewestFirst : WalkScheduler {
  std::size_t choose(const std::vector<WaitingWalk>& walks) override {
    REQUIRE(walks.front().waited_ns >= walks.back().waited_ns);
    return walks.size() - 1;
  }
};

/// One entry for each page of 4 KiB, in an array that addresses wrap round.
class FlatTable : public TableFormat {
 public:
  explicit FlatTable(const Site& site)
      : entries_(site.setting("entries")), allocated_(site.setting("allocated")) {}

  void create(TableMemory& memory) override { start_ = memory.allocate(allocated_); }
  Position start_of(std::uint64_t /*address*/) const override { return {start_}; }
  std::uint64_t entry_address(Position position, std::uint64_t address) const override {
    return position.node + address / 4096 % entries_ * 8;
  }
  Step read(Position position, std::uint64_t address, TableMemory& memory) const override {
    const std::uint64_t word = memory.load(entry_address(position, address));
    return word == 0 ? Step() : Step{Page{word - 1}};
  }
  void add(std::uint64_t address, Page page, TableMemory& memory) override {
    for (std::uint64_t offset = 0; offset >> page.bits == 0; offset += 4096)
      memory.store(entry_address({start_}, address + offset), page.frame + offset + 1);
  }
  void remove(std::uint64_t address, std::uint64_t bytes, bool /*keeps_tables*/,
              TableMemory& memory) override {
    for (std::uint64_t offset = 0; offset < bytes; offset += 4096)
      memory.store(entry_address({start_}, address + offset), 0);
  }

 private:
  std::uint64_t entries_;
  std::uint64_t allocated_;
  std::uint64_t start_ = 0;
};

struct Circling : FlatTable {
  using FlatTable::FlatTable;
  Step read(Position position, std::uint64_t /*address*/, TableMemory& /*memory*/) const override {
    return {.next = position};
  }
};

Machine with_policies(const std::string& platform) {
  static std::once_flag added;
  std::call_once(added, [] {
    add_eviction_policy("refault", make<Refault>, {{"patience", 1, "Blocks"}});
    add_eviction_policy("clock", make<Clock>);
    add_eviction_policy("lfu", make<Lfu>);
    add_eviction_policy("beyond", make<BeyondTheQueue>);
    add_page_prefetcher("block_stride", make<BlockStride>, {{"depth", 4, "Blocks"}});
    add_placement_policy("by_buffer", make<ByBuffer>);
    add_tlb_prefetcher("leaping", make<Leaping>, {{"pages", 1, "Ahead"}});
    add_walk_scheduler("newest", make<NewestFirst>);
    add_walk_scheduler("throwing", make<Throwing>);
    add_table_format("circling", make<Circling>,
                     {{"entries", 4096, "Pages"}, {"allocated", 32768, "Bytes"}});
    add_table_format("flat", make<FlatTable>,
                     {{"entries", 4096, "Pages"}, {"allocated", 32768, "Bytes"}});
  });
  return Machine(platform);
}

Machine small_gpu() {
  return with_policies("h100-pcie5").set_design("managed").set("gpu0.memory.size", "8 MiB");
}

/// Kernels use one hot block, and in turn each `stride`th of a cold buffer's. No byte may change.
Workload hot_and_cold(int blocks, int stride = 1, int rounds = 1) {
  return Workload::from_yaml(fmt::format(R"(
    buffers:
      hot: {{size: 2 MiB, fill: 1}}
      cold: {{size: {0} * {1} * 2 MiB, fill: {{random: 1}}}}
      same: {{size: {0} * {1} * 2 MiB, fill: {{random: 1}}, memory: pageable}}
    steps:
      - repeat: {{times: {0} * {2}, index: i, steps: [touch: {{read: hot, share: 0.01}},
          touch: {{read: cold + i % {0} * {1} * 2 MiB, bytes: 2 MiB, share: 0.01, time: 200 us}}]}}
      - expect: {{buffer: cold, equals: same}})",
                                         blocks, stride, rounds));
}

Workload paged_reads(const std::string& more = "outstanding: 1") {
  return Workload::from_yaml(fmt::format(R"(
    buffers: {{ring: {{size: 256 KiB, memory: pinned, page_size: 4 KiB, fill: 1}}}}
    steps: [dma: {{name: pass, write: ring, value: 7, {}}}, expect: {{buffer: ring, values: [7]}}])",
                                         more));
}

Result run_right(const Machine& machine, const Workload& workload) {
  Result result = machine.run(workload);
  INFO(result.problems());
  REQUIRE(result.status == Status::ok);
  return result;
}

double migrated_blocks(const Machine& machine, const Workload& workload) {
  return run_right(machine, workload).stats.at("driver.migrated_bytes") / block_bytes;
}

}  // namespace

TEST_CASE(
    "A policy that reads the accessed bits keeps a hot block, which the driver's LRU evicts") {
  CHECK(migrated_blocks(small_gpu(), hot_and_cold(12)) >= 15);
  CHECK(migrated_blocks(small_gpu().set("driver.eviction", "lfu"), hot_and_cold(12)) <= 14);
  CHECK(migrated_blocks(small_gpu().set("driver.eviction", "clock"), hot_and_cold(12)) <= 14);
}

TEST_CASE("A policy has settings and statistics of its own") {
  Machine machine = small_gpu().set("driver.eviction", "refault");
  const Result eager = run_right(machine, hot_and_cold(4, 1, 3));
  const Result patient =
      run_right(machine.set("driver.custom.refault.patience", "1000"), hot_and_cold(4, 1, 3));
  CHECK(patient.time_ns == run_right(small_gpu(), hot_and_cold(4, 1, 3)).time_ns);
  CHECK(eager.stats.at("driver.custom.refault.refaults") ==
        eager.stats.at("driver.migrated_bytes") / block_bytes - 5);
  CHECK(eager.time_ns < patient.time_ns);
}

TEST_CASE("A prefetcher sends for other blocks, and only for those that it names") {
  const std::string design = GENERATE("managed", "hmm");
  Machine machine =
      with_policies("h100-pcie5").set_design(design).set("driver.prefetcher", "block_stride");
  const Result ahead = run_right(machine, hot_and_cold(10, 2));
  const Result alone =
      run_right(machine.set("driver.custom.block_stride.depth", "0"), hot_and_cold(10, 2));
  CHECK(ahead.stats.at("driver.migrated_bytes") == 11 * block_bytes);
  CHECK(ahead.time_ns < 0.9 * alone.time_ns);
  CHECK(migrated_blocks(small_gpu().set("driver.prefetcher", "block_stride"),
                        hot_and_cold(10, 2)) >= 11);
}

TEST_CASE("A placement policy keeps pages where it says, in spite of the counters") {
  Machine machine = small_gpu()
                        .set("driver.access_counters.enabled", "true")
                        .set("driver.access_counters.threshold", "16");
  CHECK(migrated_blocks(machine.set("driver.placement", "by_buffer"), hot_and_cold(2, 1, 2)) == 1);
  CHECK(migrated_blocks(machine.set("driver.placement", "first_touch"), hot_and_cold(2, 1, 2)) > 1);
  CHECK(migrated_blocks(small_gpu().set("driver.placement", "first_touch"),
                        hot_and_cold(2, 1, 2)) == 0);
}

TEST_CASE("A TLB prefetcher's pages are walked for") {
  Machine machine = with_policies("fpga-pcie3")
                        .set("iommu.mode", "translate")
                        .set("iommu.tlb_prefetch.policy", "leaping");
  const Result next = run_right(machine, paged_reads());
  CHECK(next.stats.at("iommu.page_walks") == 32);
  CHECK(next.stats.at("iommu.custom.leaping.misses") == 32);
  CHECK(run_right(machine.set("iommu.custom.leaping.pages", "60"), paged_reads())
            .stats.at("iommu.prefetch_walks") == 4);
}

TEST_CASE("A walk scheduler decides who waits") {
  Machine machine = with_policies("nic-pcie5").set("iommu.walkers", "1");
  const auto longest = [&] {
    return run_right(
               machine,
               paged_reads("size: 64, pattern: random, count: 256}, dma: {write: ring, value: 7"))
        .stats.at("latency.pass.max_ns");
  };
  const double in_order = longest();
  machine.set("iommu.walk_scheduling", "newest");
  CHECK(longest() != in_order);
}

TEST_CASE("A table format lays out what the OS maps, and what walks read") {
  const Result result = run_right(with_policies("nic-pcie5")
                                      .set("iommu.page_table.format", "flat")
                                      .set("iommu.walk_cache.entries", "0"),
                                  paged_reads());
  CHECK(result.stats.at("iommu.page_walks") == 64);
  CHECK(result.stats.at("iommu.walk_reads") == 64);
}

TEST_CASE("A policy's mistake is bad input that names it") {
  CHECK_THROWS_WITH(small_gpu().set("driver.eviction", "beyond").run(hot_and_cold(4)),
                    Catch::Contains("'beyond' chose place 4 of a queue that has 4"));
  CHECK_THROWS_WITH(
      small_gpu()
          .set("driver.placement", "by_buffer")
          .run(Workload().add_buffer("astray", "{size: 64}").add_step("touch: {read: astray}")),
      Catch::Contains("'by_buffer' chose 'root'"));
  CHECK_THROWS_WITH(with_policies("nic-pcie5")
                        .set("iommu.page_table.format", "flat")
                        .set("iommu.page_table.custom.flat.allocated", "8")
                        .run(paged_reads()),
                    Catch::Contains("'flat' used") && Catch::Contains("allocated"));
  CHECK_THROWS_WITH(
      with_policies("nic-pcie5").set("iommu.walk_scheduling", "throwing").run(paged_reads()),
      Catch::Contains("'throwing' threw an exception"));
  CHECK_THROWS_WITH(
      with_policies("nic-pcie5").set("iommu.page_table.format", "circling").run(paged_reads()),
      Catch::Contains("never ends"));
  CHECK_THROWS_AS(add_walk_scheduler("clock", make<NewestFirst>), std::invalid_argument);
}

}  // namespace uvasim::api
