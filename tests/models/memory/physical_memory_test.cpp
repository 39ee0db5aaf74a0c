#include "models/hardware/memory/physical_memory.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace uvasim {
namespace {

using Bytes = std::vector<std::byte>;
constexpr PhysicalAddress memory_base{16 * GiB};
constexpr std::uint64_t chunk = PhysicalMemory::chunk_bytes;

Bytes read_bytes(const PhysicalMemory& memory, std::uint64_t offset, std::size_t count) {
  Bytes bytes(count, std::byte{0xEE});
  memory.read(memory_base + offset, bytes);
  return bytes;
}

}  // namespace

TEST_CASE("Physical memory reads as zero until it is written, even a terabyte of it") {
  PhysicalMemory memory(memory_base, TiB);
  memory.write(memory_base + (TiB - 1), Bytes{std::byte{7}});
  CHECK(read_bytes(memory, TiB - 2, 2) == Bytes{std::byte{0}, std::byte{7}});
  CHECK(read_bytes(memory, TiB / 2, 64) == Bytes(64));
}

TEST_CASE("Physical memory's bytes cross chunks, and are the same through direct pointers") {
  PhysicalMemory memory(memory_base, GiB);
  const Bytes data{std::byte{1}, std::byte{2}, std::byte{3}, std::byte{4}};
  memory.write(memory_base + (chunk - 2), data);
  CHECK(read_bytes(memory, chunk - 2, 4) == data);
  CHECK(*memory.to_read(memory_base + chunk) == std::byte{3});

  *memory.to_fill(memory_base + (5 * chunk + 1)) = std::byte{9};
  CHECK(read_bytes(memory, 5 * chunk, 2) == Bytes{std::byte{0}, std::byte{9}});

  memory.write(memory_base + (chunk - 2), Bytes(4));
  CHECK(read_bytes(memory, chunk - 2, 4) == Bytes(4));
}

TEST_CASE("Discarding zeroes exactly its range, and leaves nothing in a chunk that is reused") {
  PhysicalMemory memory(memory_base, GiB);
  memory.write(memory_base + (chunk - 2), Bytes(chunk + 4, std::byte{5}));
  memory.discard(memory_base + (chunk - 1), chunk + 2);
  CHECK(read_bytes(memory, chunk - 2, 3) == Bytes{std::byte{5}, std::byte{0}, std::byte{0}});
  CHECK(read_bytes(memory, 2 * chunk - 1, 3) == Bytes{std::byte{0}, std::byte{0}, std::byte{5}});
  CHECK(*memory.to_write(memory_base + (9 * chunk + 100)) == std::byte{0});
}

TEST_CASE("Physical memory contains a range only if it holds all of it") {
  const PhysicalMemory memory(memory_base, GiB);
  CHECK(memory.contains(memory_base, GiB));
  CHECK_FALSE(memory.contains(memory_base + 1, GiB));
  CHECK_FALSE(memory.contains({memory_base.value - 1}));
  CHECK_FALSE(memory.contains(memory_base + 8, ~std::uint64_t{0}));
}

}  // namespace uvasim
