// `fast` against `exact`, on random work across links.

#include <fmt/format.h>

#include "tests/models/bench.hpp"
#include "tests/properties/dice.hpp"

namespace uvasim::testing {
namespace {

/// One or two activities side by side, each with buffers and a stream of its own.
class RandomTraffic {
 public:
  explicit RandomTraffic(std::uint64_t seed) : dice_(seed) {
    platform_ = dice_.pick({"h100-pcie5", "classroom", "ivybridge-igpu", "coherent-superchip",
                            "eight-gpu-nvlink", "two-gpu-fpga-pcie2"});
    has_peer_ = platform_ == "classroom" || platform_ == "eight-gpu-nvlink" ||
                platform_ == "two-gpu-fpga-pcie2";
    if (has_peer_)
      steps_ = "  - peer: {device: gpu0, to: gpu1}\n  - peer: {device: gpu1, to: gpu0}\n";
    add_activity("one", "gpu0");
    if (!dice_.one_in(3)) add_activity("two", has_peer_ && dice_.one_in(2) ? "gpu1" : "gpu0");
  }

  std::string text() const {
    return fmt::format("platform: {}\nbuffers:\n{}steps:\n{}", platform_, buffers_, steps_);
  }

 private:
  std::string add_buffer(const std::string& memory, std::uint64_t bytes) {
    const std::string name = fmt::format("b{}", count_++);
    buffers_ += fmt::format("  {}: {{size: {}, memory: {}, fill: 1}}\n", name, bytes, memory);
    return name;
  }

  void add_activity(const std::string& stream, const std::string& gpu) {
    const std::string far =
        has_peer_ && dice_.one_in(3) ? (gpu == "gpu0" ? "gpu1" : "gpu0") : "pinned";
    const std::uint64_t bytes = 256 * KiB << dice_.below(3);
    const auto launch = [&](const std::string& kernel, std::uint64_t threads,
                            const std::string& args) {
      steps_ += fmt::format(
          "  - launch: {{kernel: {}, grid: {}, block: 128, args: [{}], device: {}, stream: {}}}\n",
          kernel, threads / 128, args, gpu, stream);
    };
    const std::uint64_t kind = dice_.below(6);
    const std::string own = add_buffer(kind == 1 ? far : gpu, bytes);
    const std::uint64_t table = 64 * KiB << dice_.below(9);
    const std::string other =
        add_buffer(kind >= 4 ? dice_.pick<std::string>({far, far, "managed"}) : far,
                   kind == 0 ? table : bytes);
    switch (kind) {
      case 0:
        return launch("look_up", bytes / 256, fmt::format("{}, {}, {}", other, table / 4 - 1, own));
      case 1:
      case 2: return launch("add_one", bytes / 4, other + ", " + own);
      case 3: return launch("add_one", bytes / 4, own + ", " + other);
      default:
        steps_ += fmt::format("  - copy: {{from: {}, to: {}, by: {}, stream: {}}}\n",
                              kind == 4 ? own : other, kind == 4 ? other : own, gpu, stream);
    }
  }

  properties::Dice dice_;
  std::string platform_;
  bool has_peer_ = false;
  int count_ = 0;
  std::string buffers_;
  std::string steps_;
};

}  // namespace

TEST_CASE("Fast stays within 3% of exact on random work across links") {
  const RandomTraffic traffic(GENERATE(range(1, 61)));
  const auto time_at = [&](const std::string& fidelity) {
    return to_nanoseconds(run(traffic.text(), {"sim.fidelity=" + fidelity}).time);
  };
  INFO(traffic.text());
  CHECK(time_at("fast") == Approx(time_at("exact")).epsilon(0.03));
}

TEST_CASE("Reads whose translations are cached are not held up by writes whose are not") {
  const std::string text = R"(
platform: h100-pcie5
design: svm
buffers: {known: {size: 4 MiB}, fresh: {size: 4 MiB}}
steps: [touch: {read: known}, touch: {name: it, read: known, write: fresh}])";
  const std::string pages = GENERATE("cpu.huge_pages=on_request", "cpu.huge_pages=always");
  CAPTURE(pages);
  CHECK(run(text, {pages}).duration("it") ==
        Approx(run(text, {pages, "sim.fidelity=exact"}).duration("it")).epsilon(0.05));
}

TEST_CASE("Lines that waited for a GPU's walk reach the IOMMU in the order of their times") {
  const std::string text = R"(
platform: h100-pcie5
design: svm
set: {gpu0.ats: false, sim.sampling.spell: 1000000000}
buffers: {first: {size: 4 MiB}, second: {size: 4 MiB}, data: {size: 4 MiB}}
steps: [touch: {name: it, write: data, bytes: 3 MiB}])";
  CHECK(run(text).duration("it") ==
        Approx(run(text, {"sim.fidelity=exact"}).duration("it")).epsilon(0.1));
}

TEST_CASE("A core that spins in its cache sees a kernel's flag no sooner than it arrives") {
  const auto seen_at = [](const std::string& fidelity) {
    return run(R"(
buffers:
  data: {size: 4 KiB, memory: pinned}
  flag: {size: 4 KiB, memory: pinned}
steps:
  - launch: {kernel: produce_together, grid: 1, block: 64, args: [data, flag]}
  - sync
  - host: {write: flag, bytes: 4, value: 0}
  - launch: {kernel: produce_together, grid: 1, block: 64, args: [data, flag]}
  - poll: {name: poll, at: flag, interval: 10 ns})",
               {"sim.fidelity=" + fidelity})
        .duration("poll");
  };
  CHECK(seen_at("fast") == Approx(seen_at("exact")).margin(150));
}

}  // namespace uvasim::testing
