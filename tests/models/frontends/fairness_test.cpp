#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

const Names all_designs{"separate",         "uva", "uva-pinned", "zero-copy", "managed",
                        "managed-prefetch", "svm"};

Outcome under(const std::string& design, const std::string& text, const Settings& settings = {},
              Mode mode = Mode::timed) {
  INFO(design);
  return run("design: " + design + "\n" + text, settings, mode);
}

double time_of(const Outcome& outcome) { return to_nanoseconds(outcome.time); }

}  // namespace

TEST_CASE("An input without a fill costs what zeros do") {
  const std::string design = GENERATE(from_range(all_designs));
  const std::string use = GENERATE("launch: {kernel: add_one, grid: 64, block: 256, args: [a, b]}",
                                   "dma: {device: gpu0, read: a}", "copy: {from: a, to: d}");
  const Mode mode = GENERATE(Mode::timed, Mode::one_shot);
  const auto time_with = [&](const std::string& fill) {
    return time_of(under(design,
                         "buffers: {a: {size: 64K" + fill +
                             "}, b: {size: 64K}, d: {size: 64K, memory: gpu0}}\nsteps: [" + use +
                             "]",
                         {}, mode));
  };
  CAPTURE(design, use);
  CHECK(time_with("") == time_with(", fill: 0"));
}

TEST_CASE("A one-shot run costs what the whole life of its buffers does, spelt out") {
  const std::string design = GENERATE(from_range(all_designs));
  const std::string work = "launch: {kernel: add_one, grid: 64, block: 256, args: [a, b]}";
  const Outcome declared =
      under(design, "buffers: {a: {size: 64K, fill: 1}, b: {size: 64K}}\nsteps: [" + work + "]", {},
            Mode::one_shot);
  const Outcome spelt =
      under(design,
            "steps: [alloc: {buffer: a, size: 64K}, alloc: {buffer: b, size: 64K}, host: {write: "
            "a, value: 1}, " +
                work + ", sync, host: {read: b}, free: {buffer: a}, free: {buffer: b}]");
  CAPTURE(design);
  CHECK(time_of(declared) == Approx(time_of(spelt)).epsilon(0.001));
}

TEST_CASE("A one-shot run reads back only what a device really wrote") {
  const Outcome outcome = under("managed", R"(
buffers: {a: {type: u32, count: 4, fill: 7}, t: {type: u64, count: 4, fill: {pointers: a}}}
steps: [launch: {kernel: bump_through, grid: 1, block: 1, args: [t]}, expect: {buffer: a, values: [8, 7]}]
)",
                                {}, Mode::one_shot);
  CHECK(outcome.implicit_copies() == Names{"a", "t", "write a", "write t", "read a", "a", "t"});
}

TEST_CASE("Every design zeroes fresh memory, whoever touches it first") {
  const std::string design = GENERATE(from_range(all_designs));
  const std::string text =
      GENERATE("steps: [alloc: {buffer: a, size: 1M}, host: {write: a, stride: 4096}]",
               "steps: [alloc: {buffer: a, size: 1M, fill: 1}]");
  CAPTURE(design, text);
  CHECK(time_of(under(design, text, {"driver.zeroing_bandwidth=0.1GB/s"})) > 10e6);
  const Outcome on_gpu =
      under("managed", "steps: [alloc: {buffer: a, size: 1M}, prefetch: {buffer: a}]");
  CHECK(on_gpu.nanoseconds("driver.fault.zero_ns") == Approx(MiB / 100.0));
}

TEST_CASE("A mirror moves only the pieces that the host or a kernel has written") {
  const Outcome outcome = under("uva-pinned", R"(
buffers: {a: {type: u32, count: 512K}}
steps:
  - host: {write: a}
  - repeat:
      times: 4
      index: i
      steps:
        - host: {write: a + i * 512K, bytes: 8K, value: 0}
        - launch: {kernel: bump, grid: 1, block: 256, args: [a + i * 512K, 4]}
        - host: {read: a}
  - expect: {buffer: a, values: [1, 1]}
)");
  CHECK(outcome.count("gpu0.link.downstream_bytes") == 2 * MiB + 3 * 8 * KiB);
  CHECK(outcome.count("gpu0.link.upstream_bytes") == 4 * 4 * KiB);
}

TEST_CASE("A kernel that could have written a mirror, but did not, causes no copy") {
  const Outcome outcome = under("uva-pinned", R"(
buffers: {a: {size: 4, memory: pinned}, t: {type: u64, count: 1, fill: {pointers: a}}}
steps: [launch: {kernel: bump_through, grid: 1, block: 1, args: [t]}, host: {read: t}]
)");
  CHECK(outcome.implicit_copies() == Names{"t to gpu0"});
}

TEST_CASE(
    "A buffer that a kernel reaches through a stored pointer is waited for and kept up to date") {
  const std::string design = GENERATE(from_range(all_designs));
  const Outcome outcome = under(design, R"(
buffers: {a: {type: u32, count: 1, fill: 7}, t: {type: u64, count: 1}}
steps:
  - launch: {kernel: keep, grid: 1, block: 1, args: [a, t]}
  - launch: {kernel: bump_through, grid: 1, block: 1, args: [t]}
  - expect: {buffer: a, values: [8]}
  - host: {write: a, bytes: 1, value: 20}
  - launch: {name: bump, kernel: bump_through, grid: 1, block: 1, args: [t]}
  - host: {name: look, read: a}
  - expect: {buffer: a, values: [21]}
)");
  CHECK(outcome.start("look") > outcome.end("bump"));
}

// The first node is the GPU's, and its pointer leads to the host's half.
TEST_CASE("A kernel that writes both halves of a mirror loses neither's changes") {
  under("uva-pinned", R"(
buffers: {ring: {size: 256, fill: {ring: 1, stride: 64}}, words: {type: u32, count: 4}}
steps:
  - launch: {kernel: bump_nodes, grid: 1, block: 1, args: [ring, 4]}
  - launch: {kernel: gather, grid: 1, block: 4, args: [ring + 8, 64, words]}
  - expect: {buffer: words, values: [1, 1, 1, 1]}
)");
}

TEST_CASE("A copy in a stream does not hold up the host under any design") {
  const std::string design = GENERATE(from_range(all_designs));
  const Outcome outcome = under(design, R"(
buffers: {h: {size: 4K, memory: pinned, fill: 3}, d: {size: 4K}, back: {size: 4K, memory: pinned}}
steps:
  - delay: {device: gpu0, stream: s, time: 1 ms}
  - copy: {from: h, to: d, stream: s}
  - copy: {from: d, to: back, stream: s}
  - delay: {name: host, time: 1 us}
  - expect: {buffer: back, equals: h}
)");
  CHECK(outcome.end("host") < 100e3);
}

TEST_CASE("A flag without `memory` is one word under every design") {
  const std::string design = GENERATE(from_range(all_designs));
  under(design, R"(
buffers: {flag: {type: u32, count: 1}}
steps: [poll: {at: flag, value: 1, device: gpu0}, signal: {at: flag, value: 1}, sync]
)");
}

TEST_CASE("Work on one GPU waits for another only where it needs its data") {
  const Outcome outcome = run(R"(
buffers:
  theirs: {size: 4K, memory: gpu0}
  ours: {size: 4K, memory: gpu1}
  spare: {size: 4K, memory: gpu1}
  pages: {size: 4K, memory: managed}
steps:
  - prefetch: {buffer: pages, to: gpu1, stream: s}
  - delay: {name: busy, device: gpu0, time: 1 ms}
  - copy: {name: copy, from: ours, to: theirs, stream: s}
  - prefetch: {name: home, buffer: pages, to: cpu, stream: s}
  - free: {name: free, buffer: spare}
  - memset: {name: fill, buffer: theirs, value: 1}
  - copy: {name: back, from: theirs, to: ours, stream: s}
)");
  for (const char* name : {"copy", "home", "free"}) CHECK(outcome.end(name) < 200e3);
  CHECK(outcome.start("back") >= outcome.end("fill"));
}

TEST_CASE("A GPU's DMA faults managed pages in") {
  const Outcome outcome = under("managed", R"(
buffers: {a: {size: 64K, fill: 1}, b: {size: 64K, fill: 9}}
steps: [dma: {device: gpu0, write: a, value: 9}, expect: {buffer: a, equals: b}]
)");
  CHECK(outcome.count("driver.migrated_bytes") == 64 * KiB);
}

TEST_CASE("Whatever is allocated on a GPU that is full of managed pages evicts them") {
  const std::string step = GENERATE(
      "launch: {kernel: add_factor, grid: 1, block: 1}", "expect: {buffer: total, values: [100]}",
      "memset: {buffer: mirror}", "alloc: {buffer: d, size: 4K, memory: gpu0}");
  const Outcome outcome = run(R"(
buffers: {m: {size: 4M, memory: managed}, mirror: {size: 4K}}
steps: [prefetch: {buffer: m, to: gpu0}, sync, )" +
                                  step + "]",
                              {"gpu0.memory.size=4MiB"});
  CAPTURE(step);
  CHECK(outcome.count("driver.evicted_bytes") == 2 * MiB);
}

TEST_CASE("A latency includes what the design does for its first step") {
  const std::string design = GENERATE(from_range(all_designs));
  const Outcome outcome = under(design, R"(
buffers: {a: {size: 256K, fill: 1}}
latencies: {frame: {from: first, to: first}}
steps: [launch: {name: first, kernel: add_one, grid: 256, block: 256, args: [a, a]}])");
  CAPTURE(design);
  CHECK(outcome.nanoseconds("latency.frame.p50_ns") > 0.7 * time_of(outcome));
}

TEST_CASE("Two devices' steps on a buffer give the same data under every design") {
  const std::string design = GENERATE("uva", "uva-pinned", "zero-copy", "svm");
  const Outcome outcome = under(design, R"(
buffers: {a: {type: u32, count: 16K}, b: {type: u32, count: 16K, memory: pinned, fill: 0x01010102}}
steps:
  - dma: {device: fpga0, write: a, value: 1, rate: 100 MB/s}
  - launch: {kernel: add_one, grid: 64, block: 256, args: [a, a]}
  - expect: {buffer: a, equals: b})");
  CHECK(outcome.expectations_held == 1);
}

TEST_CASE("A small copy from pageable memory goes with its command, and holds nobody up") {
  const Outcome outcome = run(R"(
buffers: {a: {size: 4K, memory: pageable, fill: 1}, d: {size: 4K, memory: gpu0}}
steps:
  - delay: {name: busy, device: gpu0, time: 1 ms}
  - copy: {from: a, to: d}
  - host: {name: reuse, write: a, value: 2, wait: false}
  - expect: {buffer: d, values: [1]})");
  CHECK(outcome.end("reuse") < outcome.end("busy"));
}

TEST_CASE("A copy pays for its own invalidations, and a later call does not") {
  const Outcome outcome = run(R"(
buffers: {a: {size: 4K, memory: gpu0}, b: {size: 4K, memory: gpu1}, h: {size: 4K, memory: pageable}}
steps: [copy: {name: copy, from: a, to: b}, sync, free: {name: free, buffer: h}]
)",
                              {"driver.peer_copies=direct", "iommu.invalidation=strict",
                               "iommu.invalidation_latency=100us"});
  CHECK(outcome.duration("copy") > 100e3);
  CHECK(outcome.duration("free") == 2e3);
}

}  // namespace uvasim::testing
