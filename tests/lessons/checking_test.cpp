// What checks a student's work.

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <set>

#include "tests/support/program.hpp"
#include "tests/support/transcript.hpp"

namespace uvasim::lessons {
namespace {

using Catch::Contains;
using end_to_end::first_missing;
using end_to_end::json;
using end_to_end::User;

json sheet_of(const std::string& topic, const std::string& seed) {
  return json::parse(
      User().output_of({"exercise", topic, "--seed", seed, "--solve", "--json", "-"}));
}

std::string answers_of(const json& sheet) {
  std::vector<std::string> answers;
  for (const json& question : sheet.at("questions")) answers.push_back(question.at("answer"));
  return fmt::format("{}", fmt::join(answers, ","));
}

// These were worked out from the printed sheets. A released seed must keep its sheet.
TEST_CASE("the sheets of seed 1 have these answers") {
  CHECK(answers_of(sheet_of("walk", "1")) ==
        "0x1658834a8,fault,0x1a0233b64,fault,0x135fc8734,0x8403790,4");
  CHECK(answers_of(sheet_of("tlb", "1")) == "16384,MHMMHHHHMMMM,MHMMHHHHMHHH,2");
  CHECK(answers_of(sheet_of("iommu", "1")) == "0xe6f43670,gpu,0x1159d3670,iommu,0x147103f34");
}

TEST_CASE("each seed gives another sheet, which takes its own answers") {
  const std::string topic = GENERATE("walk", "tlb", "iommu");
  std::set<std::string> all_answers;
  for (const std::string seed : {"0", "s1234567", "s1234568", "Zoë"}) {
    const std::string answers = answers_of(sheet_of(topic, seed));
    CHECK(all_answers.insert(answers).second);
    CHECK(User().uvasim({"exercise", topic, "--seed", seed, "--answers", answers}).status == 0);
    CHECK(User().uvasim({"exercise", topic, "--answers", answers}).status == 1);
  }
}

TEST_CASE("answers are marked one by one, without giving any away") {
  const auto outcome = User().uvasim({"exercise", "tlb", "--answers", "0x4000, mhmm hhhh mmmm,,3"});
  CHECK(outcome.status == 1);
  CHECK_THAT(first_missing({"0x4000 is right", "mhmmhhhhmmmm is right", "Not answered",
                            "3 is wrong", "2 of 4 right"},
                           outcome.output),
             Catch::Equals(""));
  CHECK_THAT(outcome.output, !Contains("MHMMHHHHMHHH"));
  CHECK_THAT(User().refusal_of({"exercise", "tlb", "--answers", "1,2,3,4,5"}),
             Contains("the sheet has 4 questions"));
  CHECK_THAT(User().refusal_of({"exercise", "tbl"}), Contains("walk, tlb and iommu"));
}

TEST_CASE("--at-most holds a run to a limit") {
  const User user;
  user.write("s.yaml",
             "buffers: {a: {size: 4 KiB, memory: pinned}, b: {size: 4 KiB, memory: gpu0}}\n"
             "steps: [copy: {from: a, to: b}]");
  CHECK(user.run({"s.yaml", "--at-most", "gpu0.dma_bytes=4KiB"}).at("expectations_held") == 1);
  const json over =
      user.run({"s.yaml", "--at-most", "gpu0.dma_bytes=4095", "--at-most", "time_ns=1e9"}, 1);
  REQUIRE(over.at("mismatches").size() == 1);
  CHECK(over.at("mismatches")[0].at("message") ==
        "gpu0.dma_bytes is 4096, but should be at most 4095");

  const auto misspelt = user.uvasim({"run", "s.yaml", "--at-most", "gpu0.dma_byte=1"});
  CHECK(misspelt.status == 2);
  CHECK_THAT(misspelt.errors, Contains("did you mean 'gpu0.dma_bytes'"));
  CHECK_THAT(user.refusal_of({"run", "s.yaml", "--at-most", "7"}), Contains("NAME=VALUE"));
  CHECK_THAT(user.refusal_of({"run", "s.yaml", "--functional", "--at-most", "time_ns=1"}),
             Contains("takes no time"));
}

}  // namespace
}  // namespace uvasim::lessons
