// Runs the shipped litmus tests as kernels on the timed machine, for the table in docs/litmus.md.

#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "tests/litmus/kernels.hpp"
#include "tests/support/program.hpp"
#include "tools/teaching/litmus/parser.hpp"

namespace uvasim::litmus {
namespace {

/// A bit for each outcome that a run shows. The locations take turns among `homes`.
std::uint64_t outcomes_seen(const Test& test, const Analysis& analysis,
                            const end_to_end::Words& homes, const std::string& fidelity) {
  std::string buffers;
  std::string arguments;
  for (std::size_t index = 0; index <= test.names.size(); ++index) {
    buffers += fmt::format("  b{}: {{size: {}, memory: {}}}\n", index, trials * bytes_per_trial,
                           homes[index % homes.size()]);
    arguments += fmt::format("b{}, ", index);
  }
  const end_to_end::User user;
  user.write("test.ptx", kernels_of(test, analysis));
  user.write("test.yaml", fmt::format(R"(
platform: classroom
set: {{gpu*.sms: 4, sim.fidelity: {2}}}
modules: [test.ptx]
buffers:
  seen: {{type: u32, count: 1, memory: gpu0}}
{0}steps:
  - peer: {{device: gpu0, to: gpu1}}
  - peer: {{device: gpu1, to: gpu0}}
  - launch: {{kernel: gpu0, device: gpu0, grid: 4, block: 64, args: [{1}]}}
  - launch: {{kernel: gpu1, device: gpu1, grid: 4, block: 64, args: [{1}]}}
  - sync
  - launch: {{kernel: tally, grid: 1, block: 1, args: [{1}seen]}}
  - expect: {{buffer: seen, values: [0]}})",
                                      buffers, arguments, fidelity));
  // The expectation fails, and so tells the value.
  const std::string message = user.run({"test.yaml"}, 1).at("mismatches").at(0).at("message");
  return std::stoull(message.substr(message.find(" is ") + 4));
}

/// Moves the odd blocks to the second GPU, and widens the scopes to match.
std::string across_gpus(std::string text) {
  const std::vector<std::pair<std::string, std::string>> changes{{"cta 1,gpu 0", "cta 1,gpu 1"},
                                                                 {"cta 3,gpu 0", "cta 3,gpu 1"},
                                                                 {".gpu", ".sys"},
                                                                 {".gl", ".sys"}};
  for (const auto& [from, to] : changes) {
    for (std::size_t at = 0; (at = text.find(from)) != std::string::npos;) {
      text.replace(at, from.size(), to);
    }
  }
  return text;
}

/// Whether any run shows an outcome that no interleaving gives. None may show a forbidden one.
bool shows_reordering(const std::string& text) {
  CAPTURE(text);
  const Test test = parse(std::make_shared<SourceFile>(SourceFile{"test", text}));
  const Analysis analysis = analyse(test);
  std::uint64_t seen = outcomes_seen(test, analysis, {"gpu1", "gpu0"}, "exact");
  for (const end_to_end::Words& homes : std::vector<end_to_end::Words>{
           {"gpu0"}, {"pinned"}, {"pinned", "gpu0"}, {"gpu0", "gpu1"}, {"gpu1", "gpu0"}}) {
    seen |= outcomes_seen(test, analysis, homes, "fast");
  }
  CHECK_FALSE(contains(seen, forbidden_bit));

  std::uint64_t sequential = 0;
  for (std::size_t bit = 0; bit < analysis.outcomes.size(); ++bit) {
    if (analysis.outcomes[bit].is_sequential) sequential |= only(bit);
  }
  // The threads did meet in more than one way.
  CHECK(std::popcount(seen) >= std::min(2, std::popcount(sequential)));
  return (seen & ~sequential) != 0;
}

TEST_CASE("timed runs show no forbidden outcome, and only some of the reorderings") {
  const auto [name, as_written, spread_out] = GENERATE(table<std::string, bool, bool>({
      {"mp-relaxed", true, true},
      {"sb-relaxed", false, true},
      {"load-buffering", false, true},
      {"mp-block-scope", false, false},
      {"mp-two-gpus", false, false},
      {"sb-release", false, true},
      {"read-twice", false, false},
      {"two-readers", false, false},
      {"lost-update", false, false},
      {"mp-release", false, false},
      {"mp-fences", false, false},
      {"mp-chain", false, false},
      {"sb-fences", false, false},
      {"thin-air", false, false},
      {"spin-lock", false, false},
      {"barrier", false, false},
  }));
  CAPTURE(name);
  const std::string text = end_to_end::project_file("workloads/litmus/" + name + ".litmus");
  CHECK(shows_reordering(text) == as_written);
  CHECK(shows_reordering(across_gpus(text)) == spread_out);
}

}  // namespace
}  // namespace uvasim::litmus
