#include "models/hardware/translation/page_table.hpp"

#include <catch2/catch.hpp>
#include <cstring>

#include "models/hardware/common/machine_fault.hpp"

namespace uvasim {
namespace {

struct TableRig {
  static constexpr VirtualAddress start{0x7F00'0000'0000};
  static constexpr PhysicalAddress frame{8 * GiB};

  std::uint64_t tables() const { return (MiB - frames.free_bytes()) / (4 * KiB); }
  std::uint64_t page_size_at(VirtualAddress address) const {
    const auto page = table.look_up(address);
    return page ? page->page_size() : 0;
  }

  PhysicalMemory memory{{0}, 2 * MiB};
  RangeAllocator frames{0, MiB};
  PageTable table{1, memory, frames};
};

}  // namespace

TEST_CASE_METHOD(TableRig, "A page of each size translates all its bytes and no others") {
  const auto [size, levels] = GENERATE(Catch::Generators::table<std::uint64_t, std::uint64_t>(
      {{4 * KiB, 4}, {64 * KiB, 4}, {2 * MiB, 3}, {GiB, 2}}));
  CAPTURE(size);
  table.map(start, frame, size, size);
  for (const std::uint64_t offset : {std::uint64_t{0}, size / 2 + 5, size - 1}) {
    REQUIRE(page_size_at(start + offset) == size);
    CHECK(table.look_up(start + offset)->apply(start + offset) == frame + offset);
  }
  CHECK(page_size_at(start + size) == 0);
  CHECK(page_size_at({start.value - 1}) == 0);
  CHECK(tables() == levels);

  table.unmap(start, size);
  CHECK(page_size_at(start + (size - 1)) == 0);
  CHECK(tables() == 1);
}

TEST_CASE_METHOD(TableRig, "A range gets the largest pages that its alignment and limit allow") {
  SECTION("ragged ends") {
    const std::uint64_t first = 2 * MiB - 68 * KiB;
    table.map(start + first, frame + first, 2 * MiB + 72 * KiB, GiB);
    CHECK(page_size_at(start + first) == 4 * KiB);
    CHECK(page_size_at(start + (first + 4 * KiB)) == 64 * KiB);
    CHECK(page_size_at(start + 2 * MiB) == 2 * MiB);
    CHECK(page_size_at(start + 4 * MiB) == 4 * KiB);
  }
  SECTION("frames out of line") {
    table.map(start, frame + 4 * KiB, 2 * MiB, GiB);
    CHECK(page_size_at(start + MiB) == 4 * KiB);
  }
  SECTION("a limit") {
    table.map(start, frame, 2 * MiB, 64 * KiB);
    CHECK(page_size_at(start) == 64 * KiB);
  }
}

TEST_CASE_METHOD(TableRig, "Unmapping a page leaves its neighbours") {
  table.map(start, frame, 12 * KiB, 4 * KiB);
  table.unmap(start + 4 * KiB, 4 * KiB);
  CHECK(page_size_at(start) == 4 * KiB);
  CHECK(page_size_at(start + 4 * KiB) == 0);
  CHECK(page_size_at(start + 8 * KiB) == 4 * KiB);
}

TEST_CASE_METHOD(TableRig, "An address beyond 48 bits is no alias of a mapped one") {
  table.map(start, frame, 4 * KiB, 4 * KiB);
  CHECK(page_size_at(start + 256 * TiB) == 0);
}

TEST_CASE_METHOD(TableRig, "A page table lies in simulated memory") {
  table.map(start, frame, 4 * KiB, 4 * KiB);
  std::memset(memory.to_write(table.format().entry_address(table.format().start_of(start), start)),
              0, 8);
  CHECK(page_size_at(start) == 0);
}

TEST_CASE_METHOD(TableRig, "Running out of frames for tables is a fault") {
  CHECK_THROWS_AS(table.map(start, frame, GiB, 4 * KiB), MachineFault);
}

}  // namespace uvasim
