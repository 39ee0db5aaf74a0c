#include "sim/formats/scenario/expectation.hpp"

#include <cmath>
#include <limits>

#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {
namespace {

Reader reader_of(const std::string& bytes) {
  return [&bytes](std::uint64_t offset, std::span<std::byte> out) {
    REQUIRE(offset + out.size() <= bytes.size());
    std::memcpy(out.data(), &bytes[offset], out.size());
  };
}

/// What an `expect` with these keys says of a buffer `a`, beside a like buffer `b`.
std::string verdict(const Bench& bench, const std::string& type, const std::string& keys,
                    const std::string& a, const std::string& b = "") {
  const std::string shape = "{type: " + type + ", size: " + std::to_string(a.size()) + "}";
  const auto expect = bench.last<Expect>("buffers: {a: " + shape + ", b: " + shape +
                                         "}\nsteps: [expect: {buffer: a, " + keys + "}]");
  return expect.expectation->mismatch(reader_of(a), reader_of(b)).value_or("holds");
}

}  // namespace

TEST_CASE("A crc32 is zlib's") {
  const Bench bench;
  CHECK(verdict(bench, "u8", "crc32: 0xCBF43926", "123456789") == "holds");
  CHECK(verdict(bench, "u8", "crc32: 1", "123456789") ==
        "the crc32 of a is 0xcbf43926, but 0x00000001 was expected");
  CHECK(verdict(bench, "u8", "crc32: 0xDC25BFBC", std::string(1'000'000, 'a')) == "holds");
}

TEST_CASE("A mismatch names the first element, and counts them all") {
  const Bench bench;
  std::vector<std::int32_t> elements(50'000, 7);
  const std::string before = bytes_of(elements);
  elements[20'000] = elements.back() = -1;
  CHECK(verdict(bench, "s32", "equals: b", before, before) == "holds");
  CHECK(verdict(bench, "s32", "equals: b", bytes_of(elements), before) ==
        "a[20000] is -1, but b has 7; 2 of 50000 elements differ");
}

TEST_CASE("Values and files check the leading elements, to the last bit") {
  const Bench bench;
  const std::string data = bytes_of<std::uint64_t>({~std::uint64_t{0}, 5});
  bench.write("right.npy", npy_file("<u8", "(1,)", data));
  bench.write("wrong.npy", npy_file("<u8", "(1,)", bytes_of<std::uint64_t>({~std::uint64_t{1}})));
  CHECK(verdict(bench, "u64", "file: right.npy", data) == "holds");
  CHECK_THAT(verdict(bench, "u64", "file: wrong.npy", data), StartsWith("a[0] is"));
  CHECK_THAT(verdict(bench, "u64", "values: [0xFFFFFFFFFFFFFFFE], atol: 0.5", data),
             StartsWith("a[0] is"));
  CHECK(verdict(bench, "u64", "values: [0xFFFFFFFFFFFFFFFE, 6], atol: 1", data) == "holds");
}

TEST_CASE("Floats match within a tolerance, any NaN any other, and an infinity only itself") {
  const Bench bench;
  const auto holds = [&](float got, const std::string& keys) {
    return verdict(bench, "f32", keys, bytes_of<float>({got})) == "holds";
  };
  const float infinity = std::numeric_limits<float>::infinity();
  CHECK(holds(0.1F, "values: [0.1]"));
  CHECK_FALSE(holds(-0.0F, "values: [0]"));
  CHECK(holds(-0.0F, "values: [0], atol: 0"));
  CHECK(holds(102, "values: [100], atol: 1, rtol: 0.01"));
  CHECK_FALSE(holds(102.1F, "values: [100], atol: 1, rtol: 0.01"));
  CHECK(holds(-std::nanf("5"), "values: [.nan]"));
  CHECK_FALSE(holds(std::nanf(""), "values: [1], atol: 1e30"));
  CHECK(holds(infinity, "values: [.inf], rtol: 1"));
  CHECK_FALSE(holds(-infinity, "values: [.inf], rtol: 1"));
  CHECK_FALSE(holds(1, "values: [.inf], rtol: 1"));
  CHECK_THAT(verdict(bench, "f16", "values: [1]", bytes_of<std::uint16_t>({0xBE00})),
             StartsWith("a[0] is -1.5, but the list has 1;"));
}

TEST_CASE("An expectation that could never hold is refused") {
  const Bench bench;
  const auto error = [&](const std::string& keys) {
    return bench.error("buffers: {a: {size: 2}, b: {size: 3}}\nsteps: [expect: {" + keys + "}]");
  };
  CHECK_THAT(error("buffer: a"), Contains("is needed"));
  CHECK_THAT(error("buffer: a, crc32: 1, equals: a"), Contains("not both"));
  CHECK_THAT(error("buffer: a, crc32: 1, atol: 1"), Contains("exact"));
  CHECK_THAT(error("buffer: a, equals: b"), Contains("cannot be equal"));
  CHECK_THAT(error("buffer: a, values: [1, 2, 3]"), Contains("has only 2"));
  CHECK_THAT(error("buffer: a + 1, values: [1]"), Contains("only a buffer's name"));
}

}  // namespace uvasim::scenario
