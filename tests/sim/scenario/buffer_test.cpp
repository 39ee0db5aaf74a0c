#include <algorithm>
#include <functional>
#include <set>

#include "sim/base/random.hpp"
#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {
namespace {

std::uint64_t pretend_address(BufferIndex buffer) { return 0x7F0000000000 + buffer * GiB; }

/// The first buffer's contents, which must be the same when made in odd pieces.
template <class T>
std::vector<T> contents(const Bench& bench, const std::string& keys,
                        const std::string& others = "") {
  const Buffer buffer = bench.load("buffers: {a: {" + keys + "}, " + others + "}").buffers.at(0);
  std::vector<T> whole(buffer.bytes / sizeof(T));
  buffer.fill->generate(0, std::as_writable_bytes(std::span(whole)), pretend_address);

  std::string pieces(buffer.bytes, '?');
  for (std::size_t offset = 0, length = 1; offset < pieces.size(); offset += length++) {
    const auto piece = std::span(pieces).subspan(offset, std::min(length, pieces.size() - offset));
    buffer.fill->generate(offset, std::as_writable_bytes(piece), pretend_address);
  }
  CHECK((pieces == bytes_of(whole)));
  return whole;
}

template <class T, class Element>
std::vector<T> tabulate(std::size_t count, Element element) {
  std::vector<T> table(count);
  for (std::size_t i = 0; i < count; ++i) table[i] = static_cast<T>(element(i));
  return table;
}

using Halves = std::vector<std::uint16_t>;
using Words = std::vector<std::uint32_t>;
using Longs = std::vector<std::uint64_t>;

}  // namespace

TEST_CASE("A size with a decimal point rounds to bytes, and a quotient does not") {
  const Bench bench;
  const auto with = [](const std::string& keys) {
    return "params: {n: 9.6 MB, m: 1 KiB}\nbuffers: {a: {" + keys + "}}";
  };
  const auto bytes = [&](const std::string& keys) {
    return bench.load(with(keys)).buffers[0].bytes;
  };
  CHECK(bytes("size: 9.6 MB") == 10'066'330);
  CHECK(bytes("size: 9.6M") == 10'066'330);
  CHECK(bytes("size: n, type: f32") == 10'066'332);
  CHECK(bytes("size: n * 10") == 96 * MiB);
  CHECK(bytes("size: m * 1.1 + 1") == 1127);
  for (const char* keys : {"size: 9.6", "size: m / 3", "count: n / 256"}) {
    CHECK_THAT(bench.error(with(keys)), Contains("not a whole number"));
  }
  CHECK(setting(bench.load("set: {gpu0.memory.size: 9.6 MB}"), "gpu0.memory.size") == "10066330 B");
}

TEST_CASE("A buffer has a size and a place") {
  const Bench bench;
  const Scenario scenario = bench.load(R"(
buffers:
  a: {type: f64, count: 1K}
  b: {size: 64 GiB, memory: gpu1, page_size: 64 KiB, fill: 0}
  c: {size: 1, memory: mirrored, fill: 1}
)");
  CHECK(scenario.buffers.at(0).bytes == 8192);
  CHECK(scenario.buffers.at(0).memory == Memory::by_design);
  CHECK(scenario.buffers.at(0).fill == nullptr);
  CHECK(scenario.platform.nodes.at(scenario.buffers.at(1).device).name == "gpu1");
  CHECK(scenario.buffers.at(1).fill->is_zero);
  CHECK_FALSE(scenario.buffers.at(2).fill->is_zero);

  const auto error = [&](const std::string& keys) {
    return bench.error("buffers: {a: {" + keys + "}}");
  };
  CHECK_THAT(error("type: u32"), Contains("'count', 'size' is needed"));
  CHECK_THAT(error("count: 1, size: 1"), Contains("not both"));
  CHECK_THAT(error("type: u32, size: 6"), Contains("whole number of u32"));
  CHECK_THAT(error("type: u64, count: 0x2000000000000001"), Contains("at most"));
  CHECK_THAT(error("size: 1, memory: pined"), Contains("did you mean 'pinned'?"));
  CHECK_THAT(error("size: 1, page_size: 8 KiB"), Contains("64 KiB"));
  CHECK_THAT(error("size: 1, fill: 256"), Contains("at most 255"));
  CHECK_THAT(error("size: 1, fill: itoa"), Contains("did you mean 'iota'?"));
  CHECK_THAT(error("size: 1, fill: []"), Contains("at least one"));
  CHECK_THAT(error("size: 1, fill: {random: 1, min: 5, max: 4}"), Contains("above"));
  CHECK_THAT(error("size: 2, type: f16, fill: 70000"), Contains("too large for f16"));
}

TEST_CASE("Numbers, lists and iota are converted to the type") {
  const Bench bench;
  CHECK(contents<std::uint64_t>(bench, "type: u64, count: 1, fill: 0xFFFFFFFFFFFFFFFE") ==
        Longs{~std::uint64_t{1}});
  CHECK(contents<std::uint32_t>(bench, "type: s32, count: 2, fill: -1") == Words{~0U, ~0U});
  CHECK(contents<std::uint32_t>(bench, "type: f32, count: 3, fill: [-0.0, -0, 0.1]") ==
        Words{0x80000000, 0, 0x3DCCCCCD});
  CHECK(contents<std::uint16_t>(bench, "type: u16, count: 9000, fill: [0, 1, 2]") ==
        tabulate<std::uint16_t>(9000, [](auto i) { return i % 3; }));
  CHECK(contents<std::uint8_t>(bench, "size: 300, fill: iota") ==
        tabulate<std::uint8_t>(300, std::identity()));
  CHECK(contents<float>(bench, "type: f32, count: 300, fill: iota") ==
        tabulate<float>(300, std::identity()));
}

TEST_CASE("16-bit floats round to the nearest, and ties to even") {
  const Bench bench;
  CHECK(
      contents<std::uint16_t>(
          bench, "type: f16, count: 9, fill: [1, -2, 2049, 2051, 65504, 6e-8, 2e-8, .inf, .nan]") ==
      Halves{0x3C00, 0xC000, 0x6800, 0x6802, 0x7BFF, 0x0001, 0, 0x7C00, 0x7E00});
  CHECK(contents<std::uint16_t>(bench, "type: bf16, count: 4, fill: [1, 257, 259, 3e38]") ==
        Halves{0x3F80, 0x4380, 0x4382, 0x7F62});
}

TEST_CASE("Random fills follow the format's formulas") {
  const Bench bench;
  const auto z = [](std::size_t i) { return split_mix(7, i); };
  CHECK(contents<std::uint32_t>(bench, "type: u32, count: 500, fill: {random: 7}") ==
        tabulate<std::uint32_t>(500, z));
  CHECK(
      contents<std::int16_t>(bench, "type: s16, count: 500, fill: {random: 7, min: -5, max: 5}") ==
      tabulate<std::int16_t>(500, [&](auto i) { return z(i) % 11 - 5; }));
  CHECK(contents<std::uint8_t>(bench, "size: 500, fill: {random: 7, min: 1, max: 16}") ==
        tabulate<std::uint8_t>(500, [&](auto i) { return 1 + z(i) % 16; }));
  CHECK(contents<std::uint64_t>(
            bench, "type: u64, count: 500, fill: {random: 7, max: 0xC000000000000000}") ==
        tabulate<std::uint64_t>(500, [&](auto i) { return z(i) % 0xC000000000000001; }));
  CHECK(contents<float>(bench, "type: f32, count: 500, fill: {random: 7, min: -0.1, max: 0.3}") ==
        tabulate<float>(500, [&](auto i) {
          return -0.1 + static_cast<double>(z(i) >> 40) * 0x1p-24 * (0.3 - -0.1);
        }));
}

TEST_CASE("A ring is one cycle through all its nodes") {
  const std::size_t nodes = GENERATE(1, 2, 3, 64, 1000);
  const Longs words = contents<std::uint64_t>(
      Bench(), "size: 24 * " + std::to_string(nodes) + " + 8, fill: {ring: 5, stride: 24}");
  std::set<std::uint64_t> visited;
  std::uint64_t offset = 0;
  std::size_t neighbours = 0;
  while (visited.insert(offset).second) {
    const std::uint64_t next = words.at(offset / 8) - pretend_address(0);
    if (next == offset + 24) ++neighbours;
    offset = next;
  }
  CHECK(offset == 0);
  CHECK(visited.size() == nodes);
  CHECK(neighbours < 8);
  CHECK(static_cast<std::size_t>(std::count(words.begin(), words.end(), 0)) ==
        words.size() - nodes);
}

TEST_CASE("Pointers index another buffer") {
  const Bench bench;
  const std::string table = "t: {type: f32, count: 10}";
  const std::uint64_t base = pretend_address(1);
  bench.write("i.npy", npy_file("<i4", "(2,)", bytes_of<std::uint32_t>({9, 4})));
  CHECK(contents<std::uint64_t>(bench, "size: 16, fill: {pointers: t}", table) ==
        Longs{base, base + 4});
  CHECK(contents<std::uint64_t>(bench, "size: 16, fill: {pointers: t, index: [3, 1], stride: 8}",
                                table) == Longs{base + 24, base + 8});
  CHECK(contents<std::uint64_t>(bench, "size: 16, fill: {pointers: t, index: {file: i.npy}}",
                                table) == Longs{base + 36, base + 16});
  const Longs random =
      contents<std::uint64_t>(bench, "size: 4K, fill: {pointers: t, index: {random: 1}}", table);
  CHECK(*std::max_element(random.begin(), random.end()) == base + 36);
}

TEST_CASE("Files fill buffers, unless they would be misread") {
  const Bench bench;
  const Words words{1, 2, 3, 4};
  const std::string data = bytes_of(words);
  bench.write("raw.bin", data);
  bench.write("u4.npy", npy_file("<u4", "(2, 2)", data, GENERATE(1, 2, 3)));
  bench.write("f8.npy", npy_file("<f8", "(2,)", data));
  CHECK(contents<std::uint32_t>(bench, "type: u32, count: 4, fill: {file: raw.bin}") == words);
  CHECK(contents<std::uint32_t>(bench, "type: f32, count: 2, fill: {file: u4.npy}") == Words{1, 2});
  CHECK(contents<std::uint32_t>(bench, "size: 16, fill: {file: f8.npy}") == words);
  CHECK(contents<std::uint32_t>(bench, "fill: {file: u4.npy}") == words);

  const auto error = [&](const std::string& file) {
    bench.write("x.npy", file);
    return bench.error("buffers: {a: {type: f32, count: 4, fill: {file: x.npy}}}");
  };
  CHECK_THAT(error(npy_file("<f8", "(2,)", data)), Contains("holds f64 elements"));
  CHECK_THAT(error(npy_file("<i4", "(4,)", data)), Contains("holds s32 elements"));
  CHECK_THAT(error(npy_file("<f4", "(3,)", data)),
             Contains("holds 3 elements, and the buffer needs 4"));
  CHECK_THAT(error(npy_file("<f4", "(99999999999999999999, 9999999999999)", data)),
             Contains("cut short"));
  CHECK_THAT(error(npy_file(">f4", "(4,)", data)), Contains("big-endian"));
  CHECK_THAT(error(npy_file("<c8", "(2,)", data)), Contains("dtype '<c8'"));
  CHECK_THAT(error(data), Contains("not a NumPy array"));
}

}  // namespace uvasim::scenario
