// Scenarios as people type them.

#include "tests/sim/scenario/bench.hpp"

namespace uvasim::scenario {
namespace {

std::string filled_with(const std::string& list) {
  return "buffers: {a: {type: f32, count: 6, fill: " + list + "}}";
}

std::vector<float> floats_of(const std::string& list) {
  std::vector<float> values(6);
  Bench()
      .load(filled_with(list))
      .buffers.at(0)
      .fill->generate(0, std::as_writable_bytes(std::span(values)), {});
  return values;
}

}  // namespace

TEST_CASE(
    "Quoted and tagged numbers, tabs after a colon and Windows-1252 comments change nothing") {
  const std::string text = GENERATE(
      as<std::string>(), "params: {n: '1.5'}", "params: {\"n\": \"1.5\"}",
      "params: {n: !!float 1.5}", "params:\t{n:\t1.5}\t# a\n\t\n\t# b\n",
      "{\n\t\"params\": {\n\t\t\"n\": 1.5\n\t}\n}", "# caf\xE9 \x93x\x94\nparams: {n: 1.5} # \xB5s",
      "%YAML 1.2\n---\nparams: {n: 1.5}\n...\n", "params: {n: 1.500}");
  CAPTURE(text);
  CHECK(setting(Bench().load(text), "params.n") == "1.5");
}

TEST_CASE("A comma between digits parts two values, unless the list suggests otherwise") {
  using Floats = std::vector<float>;
  CHECK(floats_of("[1,5]") == Floats{1, 5, 1, 5, 1, 5});
  CHECK(floats_of("[1,2,3, 4,5,6]") == Floats{1, 2, 3, 4, 5, 6});
  CHECK(floats_of("[1.5,2.5, 3]") == Floats{1.5, 2.5, 3, 1.5, 2.5, 3});
  CHECK(floats_of("[1,0,\n 100,200]") == Floats{1, 0, 100, 200, 1, 0});

  const Bench bench;
  CHECK_THAT(bench.error(filled_with("[1,5, 2,5]")),
             StartsWith("1:43: '1,5' could be one number or two"));
  CHECK_THAT(bench.error(filled_with("[7, -2,25]")), StartsWith("1:46: '-2,25' could be"));
  CHECK_THAT(bench.error(filled_with("[1,024]")), Contains("'1,024' could be"));
  CHECK_THAT(bench.error(filled_with("[1,250,500, 2]")), Contains("'1,250' could be"));
  CHECK_THAT(bench.error(filled_with("[1,024,2,048]")), Contains("'1,024' could be"));
}

TEST_CASE("A function's arguments are such a list too") {
  const Bench bench;
  CHECK(setting(bench.load("params: {n: 'max(min(16,32), 8)'}"), "params.n") == "16");
  CHECK_THAT(bench.error("params: {n: 'min(5000, 1,000)'}"), Contains("'1,000' could be"));
  CHECK_THAT(bench.error("params: {n: 'max(0,5 * 4, 1)'}"), Contains("'0,5 * 4' could be"));
}

TEST_CASE("A rate that is all in lower case is not guessed at") {
  const std::string unit = GENERATE("gb/s", "kb/s", "mib/s", "b/s");
  CHECK_THAT(Bench().error("params: {n: 8 " + unit + "}"), Contains("could be bits or bytes"));
}

TEST_CASE("A decimal comma or a thousands separator is named") {
  const std::string text =
      GENERATE(as<std::string>(), "params: {n: 1,5}", "params: {n: 1,048,576, m: 1}",
               "steps: [delay: {time: 2,5 us}]", "params:\n  n: 1,5 GHz", "params: {n: '1,5'}",
               "params: {n: 1 000}", "params: {n: 1.000.000}", "params: {n: 1'000}");
  CAPTURE(text);
  CHECK_THAT(Bench().error(text), Contains("no decimal comma or other separator"));
}

TEST_CASE("A point before three digits is not guessed at where a whole number goes") {
  const Bench bench;
  CHECK_THAT(bench.error("buffers: {a: {count: 10.000}}"), Contains("thousands separator"));
  CHECK_THAT(bench.error("buffers: {a: {count: 65.536}}"), Contains("thousands separator"));
  CHECK(bench.load("buffers: {a: {count: 10.0}}").buffers.at(0).bytes == 10);
  CHECK(bench.load("buffers: {a: {size: 1.500 KiB}}").buffers.at(0).bytes == 1536);
}

TEST_CASE("What an editor or a web page did to a scenario is named") {
  const auto row = GENERATE(table<std::string, std::string>({
      {"name:\u00A0a\nsteps: []",
       "1:1: error: invalid YAML here or on the next line; this line has '\u00A0' (no-break "
       "space)"},
      {"params:\n\u00A0\u00A0n: 1", "no-break space"},
      {"steps: [sync: {stream: s\u00A0}]", "no-break space"},
      {"params: {n: 4\u202FKiB}", "no-break space"},
      {"platform: \u201Csmall.yaml\u201D", "left double quotation mark"},
      {"steps:\n  \u2013 sync", "en dash"},
      {"name: a\n\uFEFFsteps: []", "zero width no-break space): delete it"},
      {"name: caf\xE9", "1:7: error: this text is in an encoding other than UTF-8"},
      {"steps:\n  - sync:\n  \tname: a", "3:3: error: YAML is indented with spaces"},
      {"name: a [b\nparams:\n\tn: 1", "3:1: error: YAML is indented with spaces"},
      {"```yaml\nname: a\n```", "1:1: error: this is Markdown's code fence"},
      {"modules: [\"C:\\Users\\k.ptx\"]", "starts an escape"},
      {"params:\n  n:5", "a space after the colon"},
      {"steps:\n  -sync", "a space after the dash"},
      {"Steps: []", "letter case matters: did you mean 'steps'?"},
      {"buffers: {a: {type: F32, count: 1}}", "letter case matters: did you mean 'f32'?"},
  }));
  CHECK_THROWS_WITH(Bench().load(std::get<0>(row)), Contains(std::get<1>(row)));
}

}  // namespace uvasim::scenario
