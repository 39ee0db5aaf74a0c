#include <fmt/format.h>

#include <map>
#include <set>
#include <utility>

#include "models/hardware/gpu/kernels/bank_conflicts.hpp"
#include "models/hardware/gpu/memory/coalescer.hpp"
#include "sim/base/random.hpp"
#include "tests/models/bench.hpp"

namespace uvasim::testing {
namespace {

unsigned passes_for(std::uint32_t stride, unsigned lane_bytes = 4,
                    simt::LaneMask lanes = simt::all_lanes) {
  simt::PerLane<std::uint32_t> offsets{};
  for (unsigned lane = 0; lane < simt::warp_size; ++lane) offsets[lane] = 64 + lane * stride;
  return gpu::bank_passes(offsets, lanes, lane_bytes, false);
}

}  // namespace

TEST_CASE("Shared memory takes a pass for each word that is wanted of its busiest bank") {
  CHECK(passes_for(0) == 1);
  CHECK(passes_for(1, 1) == 1);
  CHECK(passes_for(4) == 1);
  CHECK(passes_for(8) == 2);
  CHECK(passes_for(12) == 1);
  CHECK(passes_for(128) == 32);
  CHECK(passes_for(132) == 1);
  CHECK(passes_for(8, 8) == 2);
  CHECK(passes_for(16, 16) == 4);
  CHECK(passes_for(128, 4, 0b10101) == 3);
}

TEST_CASE("Passes agree with counting each bank's words, wherever a pattern comes again") {
  Random random(1);
  for (int turn = 0; turn < 3000; ++turn) {
    const unsigned lane_bytes = 1U << random.below(3);
    const std::uint64_t first = random.below(200);
    const std::uint64_t stride = std::array{0, 1, 2, 31, 32, 65}.at(random.below(6));
    simt::PerLane<std::uint32_t> offsets{};
    for (unsigned lane = 0; lane < simt::warp_size; ++lane)
      offsets[lane] = static_cast<std::uint32_t>((first + lane * stride) * lane_bytes);
    if (turn % 3 == 0) offsets.at(random.below(simt::warp_size)) += 128;

    std::map<std::uint32_t, std::set<std::uint32_t>> words;
    std::size_t most = 0;
    for (const std::uint32_t offset : offsets) {
      std::set<std::uint32_t>& of_bank = words[offset / 4 % 32];
      of_bank.insert(offset / 4);
      most = std::max(most, of_bank.size());
    }
    REQUIRE(gpu::bank_passes(offsets, simt::all_lanes, lane_bytes, false) == most);
  }
}

TEST_CASE("Wide loads save passes where lanes come in pairs, and atomics share none") {
  using Passes = std::vector<std::uint8_t>;
  using simt::AtomicForm;
  const auto passes = [](unsigned group, unsigned count, unsigned bytes, bool is_store,
                         std::optional<AtomicForm> form = {}) {
    simt::PerLane<std::uint32_t> offsets{};
    for (unsigned lane = 0; lane < simt::warp_size; ++lane)
      offsets[lane] = lane / group % count * bytes;
    Passes found;
    gpu::append_passes({0, offsets, simt::all_lanes, bytes, form.has_value(), is_store},
                       form.value_or(AtomicForm::plain), found);
    return found;
  };
  CHECK(passes(2, 16, 8, false) == Passes{1});
  CHECK(passes(1, 2, 16, false) == Passes{2});
  CHECK(passes(1, 4, 16, false) == Passes{4});
  CHECK(passes(32, 1, 16, true) == Passes{4});
  CHECK(passes(4, 8, 4, false, AtomicForm::plain) == Passes{4});
  CHECK(passes(4, 8, 4, false, AtomicForm::combined) == Passes{1});
  CHECK(passes(4, 8, 4, false, AtomicForm::retried) == Passes{8, 4});
}

TEST_CASE("A kernel's bank conflicts are counted") {
  const Outcome outcome = run(R"(
buffers: {out: {size: 128, memory: gpu0}}
steps: [launch: {kernel: gather_shared, grid: 1, block: 32, args: [32, out]}])");
  CHECK(outcome.count("gpu0.shared_passes") == 8);
}

TEST_CASE("The coalescer agrees with sorting the lanes one by one") {
  using Lines = std::map<std::uint64_t, std::pair<simt::LaneMask, unsigned>>;
  Random random(1);
  for (int turn = 0; turn < 500; ++turn) {
    const bool in_a_row = turn % 2 == 0;
    simt::MemoryAccess access{.lane_bytes = static_cast<std::uint8_t>(1U << random.below(6))};
    access.lanes = turn % 4 < 2 ? simt::all_lanes : static_cast<simt::LaneMask>(random.next());
    const std::uint64_t first = random.below(256);
    Lines expected;
    const std::uint64_t stray = random.below(2 * std::uint64_t{simt::warp_size});
    for (unsigned lane = 0; lane < simt::warp_size; ++lane) {
      const std::uint64_t address =
          (in_a_row && lane != stray ? first + lane : random.below(256)) * access.lane_bytes;
      access.addresses[lane] = address;
      if ((access.lanes >> lane & 1) == 0) continue;
      expected[address / 128 * 128].first |= 1U << lane;
      expected[address / 128 * 128].second |= 1U << address % 128 / 32;
    }

    gpu::LineAccesses storage;
    const auto parts = gpu::coalesce(access, storage);
    Lines found;
    for (const gpu::LineAccess& part : parts) found[part.line.value] = {part.lanes, part.sectors};
    REQUIRE(found == expected);
    REQUIRE(parts.size() == expected.size());
  }
}

TEST_CASE("A kernel's sectors are counted once for each warp instruction") {
  const auto [offset, stride, sectors] = GENERATE(table<int, int, Counter>(
      {{0, 0, 1}, {0, 4, 4}, {4, 4, 5}, {0, 8, 8}, {0, 32, 32}, {0, 128, 32}}));
  const Outcome outcome = run(fmt::format("params: {{skip: {}, stride: {}}}", offset, stride) + R"(
buffers: {a: {size: 64 KiB, memory: gpu0}, out: {size: 1 KiB, memory: gpu0}}
steps: [launch: {kernel: gather, grid: 4, block: 64, args: [a + skip, stride, out]}])",
                              {}, GENERATE(Mode::timed, Mode::functional));
  CHECK(outcome.count("gpu0.global_load_sectors") == 8 * sectors);
  CHECK(outcome.count("gpu0.global_store_sectors") == 8 * 4);
}

}  // namespace uvasim::testing
