#include <fmt/format.h>

#include "tests/experiments/architect.hpp"

namespace uvasim::end_to_end {
namespace {

const std::string card_with_heap =
    "platform: nic-pcie5\nbuffers:\n  heap: {size: 1 MiB, memory: pageable, fill: 1}\nsteps:\n";

TEST_CASE_METHOD(Architect, "a card's queues work side by side, and a latency includes its wait") {
  const std::string tenants = R"(
platform: nic-pcie5
buffers:
  bulk: {size: 16 MiB, memory: pinned}
  word: {size: 4 KiB, memory: pinned}
steps:
  - dma: {read: bulk, stream: loud}
  - dma: {name: probe, read: word, size: 64, count: 1, stream: quiet}
)";
  const double behind_bulk_ns = 16.0 * 1024 * 1024 / 50;
  CHECK(statistic(simulate(tenants, {"nic0.dma.queues=1"}), "latency.probe.max_ns") >
        behind_bulk_ns);
  CHECK(statistic(simulate(tenants), "latency.probe.max_ns") < behind_bulk_ns / 20);
}

TEST_CASE_METHOD(Architect,
                 "a mapping lets a device reach those pages, in that direction, until it ends") {
  const json result = simulate(card_with_heap + R"(
  - map: {buffer: heap + 8192, bytes: 1500, direction: from_device}
  - map: {buffer: heap + 65536, bytes: 1500, direction: to_device}
  - dma: {write: heap + 8192, size: 1500, count: 1, value: 7}
  - dma: {read: heap + 65536, size: 1500, count: 1}
  - dma: {write: heap + 65536, size: 64, count: 1, fault: iommu_fault}
  - dma: {read: heap + 16384, size: 64, count: 1, fault: iommu_fault}
  - sync
  - unmap: {buffer: heap + 8192}
  - dma: {write: heap + 8192, size: 64, count: 1, fault: iommu_fault}
  - unmap: {buffer: heap + 8192, fault: illegal_address}
  - unmap: {buffer: heap + 65536, bytes: 64, fault: illegal_address}
)",
                               {"iommu.invalidation=strict"});
  CHECK(result["expected_faults"].size() == 5);
  CHECK(statistic(result, "driver.dma.mappings") == 2);
}

TEST_CASE_METHOD(Architect, "lazy invalidation leaves a device its stale entry") {
  const std::string late_write = card_with_heap + R"(
  - map: {buffer: heap, bytes: 4096}
  - dma: {write: heap, count: 1, value: 7}
  - sync
  - unmap: {buffer: heap}
  - dma: {write: heap, count: 1, value: 9}
  - expect: {buffer: heap, values: [9]}
)";
  CHECK(simulate(late_write, {"iommu.invalidation=lazy"})["expectations_held"] == 1);
  CHECK(simulate(late_write, {"iommu.invalidation=strict"}, 3)["faults"][0]["kind"] ==
        "iommu_fault");
}

TEST_CASE_METHOD(Architect,
                 "a narrow device's mapping bounces, and its data comes back at its end") {
  const json result = simulate(card_with_heap + R"(
  - map: {buffer: heap, bytes: 3000, direction: from_device}
  - dma: {write: heap, size: 2, count: 1, value: 7}
  - expect: {buffer: heap, values: [1, 1, 1]}
  - sync
  - unmap: {buffer: heap}
  - expect: {buffer: heap, values: [7, 7, 1]}
  - map: {buffer: heap, bytes: 257 KiB, fault: out_of_memory}
)",
                               {"iommu.mode=disabled", "nic0.address_bits=32"});
  CHECK(result["expectations_held"] == 2);
  CHECK(statistic(result, "driver.bounced_bytes") == 2 * 3000);
}

TEST_CASE_METHOD(Architect, "cores contend for the IOMMU's command queue") {
  const std::string cores = R"(
platform: nic-pcie5
params: {cores: 8}
buffers:
  ring$c: {for: {c: cores}, size: 4 KiB, memory: pageable, fill: 1}
threads:
  - for: {c: cores}
    steps: [repeat: {times: 50, steps: [map: {buffer: ring$c}, unmap: {buffer: ring$c}]}]
)";
  const json alone = simulate(cores, {"iommu.invalidation=strict", "params.cores=1"});
  const json crowded = simulate(cores, {"iommu.invalidation=strict"});
  const json lazy = simulate(cores, {"iommu.invalidation=lazy"});
  CHECK(statistic(alone, "iommu.command_wait_ns") == 0);
  CHECK(statistic(crowded, "iommu.commands") == 8 * 50);
  CHECK(crowded["time_ns"] > 2 * alone["time_ns"].get<double>());
  CHECK(lazy["time_ns"] < alone["time_ns"]);
}

TEST_CASE_METHOD(Architect,
                 "more devices than the IOMMU's cache of them holds make it read their table") {
  const std::string cards = R"(
params: {cards: 4}
platform:
  extends: nic-pcie5
  nodes:
    card$i: {for: {i: cards}, type: fpga, part: nic-400g, parent: root}
buffers: {ring: {size: 4 KiB, memory: pinned}}
steps:
  - repeat: {times: 10 * cards, index: i, steps: [dma: {device: card$(i % cards), read: ring, size: 64, count: 1}, sync]}
)";
  const json roomy = simulate(cards);
  const json tight = simulate(cards, {"iommu.device_cache.entries=2"});
  CHECK(statistic(roomy, "iommu.device_cache.misses") == 0);
  CHECK(statistic(tight, "iommu.device_cache.misses") >= 38);
  CHECK(tight["time_ns"] > roomy["time_ns"]);
}

TEST_CASE_METHOD(Architect, "pages of 16 KiB take a quarter of the walks") {
  const auto walks = [&](std::string_view page) {
    return statistic(simulate(fmt::format(R"(
platform: nic-pcie5
buffers: {{ring: {{size: 1 MiB, memory: pinned, page_size: {}}}}}
steps: [dma: {{read: ring, outstanding: 1}}]
)",
                                          page)),
                     "iommu.page_walks");
  };
  CHECK(walks("4 KiB") == 256);
  CHECK(walks("16 KiB") == 64);
}

TEST_CASE_METHOD(Architect, "pinned buffers and peers feel the link between sockets") {
  const std::string copies = R"(
platform: {extends: eight-gpu-nvlink, links: {nvlink0: null}}
params: {size: 4 MiB}
buffers:
  first: {size: size, memory: pinned, fill: 3}
  second: {size: size, memory: socket1}
  on$g: {for: {g: 5}, size: size, memory: gpu$g}
steps:
  - peer: {device: gpu0, to: gpu2}
  - peer: {device: gpu0, to: gpu4}
  - copy: {name: near, from: first, to: on0, stream: s}
  - copy: {name: far, from: first, to: on4, stream: s}
  - copy: {name: near on the second, from: on4, to: second, stream: s}
  - copy: {name: neighbour, from: on0, to: on2, stream: s}
  - copy: {name: stranger, from: on0, to: on4, stream: s}
  - expect: {buffer: second, equals: first}
)";
  const json result = simulate(copies, {"socket1.link.bandwidth=2 GB/s"});
  const double across_ns = 4.0 * 1024 * 1024 / 2;
  for (const char* step : {"far", "stranger"})
    CHECK(step_figure(result, step, "duration_ns") > across_ns);
  for (const char* step : {"near", "near on the second", "neighbour"})
    CHECK(step_figure(result, step, "duration_ns") < across_ns / 4);
  CHECK(result["expectations_held"] == 1);
}

TEST_CASE_METHOD(Architect, "a for makes what its author would have written out") {
  const std::string steps =
      "steps: [repeat: {times: 2, index: i, steps: [memset: {buffer: part$i, value: i}]}]\n";
  const json made = simulate(
      "params: {n: 2}\nbuffers: {part$g: {for: {g: n}, size: (g + 1) * 4 KiB, memory: gpu$(n - 1 - "
      "g)}}\n" +
      steps);
  const json written = simulate(
      "buffers: {part0: {size: 4 KiB, memory: gpu1}, part1: {size: 8 KiB, memory: gpu0}}\n"
      "steps: [memset: {buffer: part0}, memset: {buffer: part1, value: 1}]\n");
  CHECK(made["buffers"] == written["buffers"]);
  CHECK(made["time_ns"] == written["time_ns"]);
}

TEST_CASE_METHOD(Architect, "a mistake within a for says for which value") {
  CHECK_THAT(
      refusal("buffers: {part$g: {for: {g: 3}, size: 64, memory: gpu$g}}\n"),
      Catch::Contains("s.yaml:2:") && Catch::Contains("when g is 2") && Catch::Contains("gpu2"));
  CHECK_THAT(refusal("buffers: {part: {for: {g: 2}, size: 64}}\n"),
             Catch::Contains("'part' is there already"));
  CHECK_THAT(refusal("threads: [{for: {q: 2}, steps: [delay: {time: 1 us, stream: rx$qq}]}]\n"),
             Catch::Contains("no index or param 'qq'"));
  CHECK_THAT(refusal("buffers: {part$g: {for: 2, size: 64}}\n"),
             Catch::Contains("an index and its count"));
}

}  // namespace
}  // namespace uvasim::end_to_end
