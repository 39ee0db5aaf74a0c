#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {
namespace {

std::string with_expression(const std::string& expression) {
  return "params:\n  n: 1000\n  x: " + expression;
}

void check_values(std::initializer_list<std::pair<const char*, const char*>> cases) {
  const Bench bench;
  for (const auto& entry : cases) {
    INFO(entry.first);
    CHECK(setting(bench.load(with_expression(entry.first)), "params.x") == entry.second);
  }
}

}  // namespace

TEST_CASE("Arithmetic is exact") {
  check_values({{"1 + 2 * 3", "7"},
                {"(1 + 2) * -3", "-9"},
                {"10 - 4 - 3", "3"},
                {"n / 256", "3.90625"},
                {"ceil(n / 256)", "4"},
                {"floor(-n / 256)", "-4"},
                {"ceil(-0.5)", "0"},
                {"n / 49 * 49", "1000"},
                {"ceil(0.1 * 3 * 10)", "3"},
                {"-7 % 3", "2"},
                {"min(n, 64, 100) + max(1, 2)", "66"},
                {"0xFFFF_ffff_FFFF_ffff - 1", "18446744073709551614"},
                {"9_007_199_254_740_993", "9007199254740993"},
                {"1e6", "1000000"},
                {"2.5e-3", "0.0025"},
                {"1e300 * 10", "1e+301"},
                {"-.inf", "-inf"}});
}

TEST_CASE("Sizes are binary, and rates are decimal") {
  check_values({{"4K", "4096"},
                {"4 KB", "4 KiB"},
                {"4kib", "4 KiB"},
                {"1.5 GB", "1536 MiB"},
                {"n KiB + 24576", "1 MiB"},
                {"1 MiB / 4 KiB", "256"},
                {"25 GB/s", "25 GB/s"},
                {"100 Gb/s", "12.5 GB/s"},
                {"100 Gb/S", "12.5 GB/s"},
                {"100 GB/S", "100 GB/s"},
                {"8 Gib/s / 1 GiB/s", "1"},
                {"1980 MHz", "1.98 GHz"},
                {"32 B * 2 GHz", "64 GB/s"},
                {"1.5 \u00B5s + 500 ns", "2 us"},
                {"n / 1 GB/s", "1 us"},
                {"3 * 11 cycles", "33 cycles"}});
}

TEST_CASE("A mistake in an expression is located within it") {
  const Bench bench;
  const auto error = [&](const std::string& expression) {
    return bench.error(with_expression(expression));
  };
  CHECK(error("n / 0") == "3:8: division by zero");
  CHECK(error("'n % (n - n)'") == "3:9: division by zero");
  CHECK_THAT(error("2 * nn"), StartsWith("3:10:") && Contains("did you mean 'n'?"));
  CHECK_THAT(error("ciel(n)"), Contains("did you mean 'ceil'?"));
  CHECK(error("1 ns + 4 KiB") == "3:11: cannot combine a time with a size");
  CHECK_THAT(error("4 KiBs"), StartsWith("3:8: unknown unit 'KiBs'"));
  CHECK_THAT(error("(1 + 2"), Contains("expected ')'"));
  CHECK_THAT(error("1,5"), Contains("numbers are written as 1.5"));
  CHECK_THAT(error("0x1_0000_0000_0000_0000"), Contains("64 bits"));
  CHECK_THAT(error("1e999"), Contains("out of range"));
  CHECK_THAT(error(std::string(1000, '(') + "1"), Contains("nested"));
  CHECK_THAT(error("x"), Contains("no param 'x'"));
}

TEST_CASE("A value must be of the kind that its key needs") {
  const Bench bench;
  CHECK_THAT(bench.error("buffers: {a: {size: 1 ms}}"), Contains("is a time"));
  CHECK_THAT(bench.error("buffers: {a: {count: 10 / 4}}"), Contains("2.5") && Contains("ceil()"));
  CHECK_THAT(bench.error("buffers: {a: {count: -1}}"), Contains("at least 1"));
  CHECK_THAT(bench.error("steps: [delay: {time: 5}]"), Contains("expected a time"));
  CHECK_THAT(bench.error("steps: [delay: {time: -5 ns}]"), Contains("between 0 and"));
}

TEST_CASE("Params follow the overrides of earlier ones") {
  const Bench bench;
  const std::string text = "params: {n: 1, m: 2, sum: n + m}\nset: {params.n: 10, params.m: 20}";
  CHECK(setting(bench.load(text), "params.sum") == "30");
  CHECK(setting(bench.load(text, {.settings = {"params.m=n * 3"}}), "params.sum") == "40");
  CHECK_THAT(bench.error(text, {.settings = {"params.summ=1"}}), Contains("'params.sum'?"));
}

}  // namespace uvasim::scenario
