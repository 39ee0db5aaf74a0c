#include "tests/traces/replayer.hpp"

namespace uvasim::end_to_end {
namespace {

/// Eight cores that each map and unmap `packets` pages, as the IOMMU's events show it.
std::string iommu_events(int packets) {
  std::string text = "# tracer: nop\n#\n";
  for (int packet = 0; packet < packets; ++packet) {
    for (int core = 0; core < 8; ++core) {
      const std::string start =
          fmt::format("  a task [x]-{} [{:03}] ..s1. 7.{:06}", 20 + core, core, 2 * packet);
      const std::string iovas = fmt::format("iova={:#018x} - {:#018x}", 0xfff00000 + 4096 * core,
                                            0xfff01000 + 4096 * core);
      text += fmt::format("{}: map: IOMMU: {} paddr={:#018x} size=4096\n", start, iovas,
                          0x100000000 + 4096 * core);
      text += fmt::format("{}: unmap: IOMMU: {} size=4096 unmapped_size=4096\n", start, iovas);
    }
  }
  return text;
}

TEST_CASE_METHOD(Replayer, "an ftrace's mappings are made again, each on its core") {
  write("t", iommu_events(20));
  const auto under = [&](const std::string& mode) {
    return run({"t", "--platform", "nic-pcie5", "--set", "iommu.invalidation=" + mode})["stats"];
  };
  const json strict = under("strict");
  const json lazy = under("lazy");
  for (const json& stats : {strict, lazy}) {
    CHECK(stats["trace.maps"] == 160);
    CHECK(stats["trace.unmaps"] == 160);
  }
  CHECK(strict["iommu.commands"] == 160);
  CHECK(number(strict["iommu.command_wait_ns"]) > 0);
  CHECK(number(strict["trace.mapping_ns"]) > 2 * number(lazy["trace.mapping_ns"]));
}

TEST_CASE_METHOD(Replayer, "the DMA API's events give the direction, and replace the IOMMU's") {
  const json stats =
      replay_text(iommu_events(1) +
                  "  a-1 [000] ..... 7.000100: dma_map_page: 0000:01:00.0 dir=FROM_DEVICE "
                  "dma_addr=ffff0000 size=8192 phys_addr=1000 attrs=\n"
                  "  a-1 [001] ..... 7.000900: dma_unmap_page: 0000:01:00.0 dir=FROM_DEVICE "
                  "dma_addr=ffff0000 size=8192 attrs=\n");
  CHECK(stats["trace.maps"] == 1);
  CHECK(stats["fpga0.link.upstream_bytes"] >= 8192);
  CHECK(stats["fpga0.link.downstream_bytes"] < 4096);
  CHECK(number(stats["time_ns"]) == near(800e3));
}

TEST_CASE_METHOD(Replayer, "an ftrace that cannot be replayed says why") {
  const auto [text, cause] = GENERATE(table<std::string, std::string>(
      {{"# tracer: nop\n  a-1 [000] ..... 7.0: sched_switch: prev_comm=a\n", "has no mappings"},
       {iommu_events(1).substr(0, iommu_events(1).size() - 40), "t:18"},
       {replaced(iommu_events(1), "7.000000", "7000000"), "trace_clock"},
       {replaced(iommu_events(1), "size=4096\n", "size=many\n"), "expected a size"}}));
  write("t", text);
  CHECK_THAT(refusal_of({"run", "t", "--platform", "classroom"}), Contains(cause));
}

TEST_CASE_METHOD(Replayer, "a recording keeps a scenario's mappings") {
  write("s.yaml", R"(
platform: nic-pcie5
buffers: {heap: {size: 64 KiB, memory: pageable, fill: 1}}
steps:
  - map: {buffer: heap + 4096, bytes: 1500, direction: from_device}
  - dma: {write: heap + 4096, size: 1500, count: 1}
  - sync
  - unmap: {buffer: heap + 4096}
)");
  const json first = run({"s.yaml", "--record", "t.csv"});
  const json again = run({"t.csv", "--platform", "nic-pcie5"});
  for (const char* name : {"driver.dma.mappings", "iommu.page_walks", "nic0.link.upstream_bytes"})
    CHECK(again["stats"][name] == first["stats"][name]);
}

TEST_CASE_METHOD(Replayer,
                 "a sparse trace takes no more memory than the large pages that it lies in") {
  std::string rows = "device,op,address,bytes\n";
  for (std::uint64_t at = 0; at < 2000; ++at)
    rows += fmt::format("cpu,write,{},64\n", (64 + at) << 24);
  write("t", rows);
  const json result = run({"t", "--design", "svm", "--set", "cpu.page_size=1GiB"});
  CHECK(result["stats"]["cpu.page_walks"] == 32);
}

}  // namespace
}  // namespace uvasim::end_to_end
