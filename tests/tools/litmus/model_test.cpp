// Each verdict follows from the PTX manual's rules, or from an assumption in docs/litmus.md.

#include <catch2/catch.hpp>

#include "tests/tools/litmus/columns.hpp"

namespace uvasim::litmus {
namespace {

const std::string stale_data = R"(P1:r0 == 1 /\ P1:r1 == 0)";
const std::string both_miss = R"(P0:r0 == 0 /\ P1:r0 == 0)";
const std::string both_see = R"(P0:r0 == 1 /\ P1:r0 == 1)";
const std::string block_0 = "@cta 0,gpu 0;";

bool publishes(const std::string& signal, const std::string& wait) {
  return !allows({"st x, 1;" + signal, wait + "; ld r1, x"}, stale_data);
}

TEST_CASE("data is published by a release pattern that meets an acquire pattern") {
  const std::string release =
      GENERATE("st.release.gpu f, 1", "fence.release.gpu; st.relaxed.gpu f, 1",
               "membar.gl; st.volatile f, 1", "st.release.gpu f, 2; st.relaxed.gpu f, 1",
               "red.release.gpu.add f, 1");
  const std::string acquire =
      GENERATE("ld.acquire.gpu r0, f", "ld.relaxed.gpu r0, f; fence.acquire.gpu",
               "ld.relaxed.gpu r0, f; ld.acquire.gpu r2, f", "atom.acquire.gpu.or r0, f, 0");
  CAPTURE(release, acquire);
  CHECK(publishes(release, acquire));
  CHECK_FALSE(publishes(release, "ld.relaxed.gpu r0, f"));
  CHECK_FALSE(publishes(release, "ld.weak r0, f; fence.acq_rel.sys"));
  CHECK_FALSE(publishes(release, "ld.relaxed.gpu r0, f; fence.release.gpu"));
  CHECK_FALSE(publishes("fence.acquire.gpu; st.relaxed.gpu f, 1", acquire));
  CHECK_FALSE(publishes("st.release.gpu g, 1; st.relaxed.gpu f, 1", acquire));
  CHECK_FALSE(publishes("fence.acq_rel.sys; st.weak f, 1", acquire));
}

TEST_CASE("both scopes must include the other thread") {
  const auto [place, narrowest] = GENERATE(table<std::string, int>({
      {"@cta 0,cluster 0,gpu 0;", 0},
      {"@cta 1,cluster 0,gpu 0;", 1},
      {"@cta 0,cluster 1,gpu 0;", 2},
      {"@cta 0,cluster 0,gpu 1;", 3},
  }));
  const Columns scopes{"cta", "cluster", "gpu", "sys"};
  const int writer = GENERATE(range(0, 4));
  const int reader = GENERATE(range(0, 4));
  CHECK(allows({"@cta 0,cluster 0,gpu 0; st x, 1; st.release." + scopes[writer] + " f, 1",
                place + "ld.acquire." + scopes[reader] + " r0, f; ld r1, x"},
               stale_data) == (std::min(writer, reader) < narrowest));
}

TEST_CASE("only the system scope includes the CPU") {
  CHECK(publishes("st.release.sys f, 1", "@cpu; ld.acquire.sys r0, f"));
  CHECK_FALSE(publishes("st.release.gpu f, 1", "@cpu; ld.acquire.sys r0, f"));
}

TEST_CASE("a release is observed through atomics, but not through a reduction and a fence") {
  const std::string writer = "st x, 1; st.release.gpu f, 1";
  const std::string reader = "ld.acquire.gpu r0, f; ld r1, x";
  const std::string stale = R"(P1:r0 == 2 /\ P1:r1 == 0)";
  CHECK_FALSE(allows({writer, reader, "red.add f, 1"}, stale));
  CHECK(
      allows({writer, reader, "ld.relaxed.gpu r0, f; add r0, r0, 1; st.relaxed.gpu f, r0"}, stale));

  const std::string last = R"(f == 2 /\ P1:r1 == 0)";
  CHECK(allows({writer, "red.add f, 1; fence.acquire.gpu; ld r1, x"}, last));
  CHECK_FALSE(allows({writer, "atom.add r0, f, 1; fence.acquire.gpu; ld r1, x"}, last));
}

TEST_CASE("store buffering takes two morally strong fence.sc") {
  const auto buffers = [](const std::string& first, const std::string& second) {
    return allows({"st x, 1;" + first + "; ld r0, y", "st y, 1;" + second + "; ld r0, x"},
                  both_miss);
  };
  CHECK_FALSE(buffers("fence.sc.gpu", "fence.sc.sys"));
  CHECK(buffers("fence.sc.gpu", "fence.sc.cta"));
  CHECK(buffers("fence.sc.gpu", "fence.acq_rel.gpu"));
}

TEST_CASE("load buffering is allowed unless both stores depend on their loads") {
  const std::string copies = "ld r0, y; st x, r0";
  CHECK(allows({"ld r0, x; st y, 1", copies}, both_see));
  CHECK_FALSE(allows({"ld r0, x; st y, r0", copies}, both_see));
  CHECK_FALSE(allows({"ld r0, x; beq r0, 0, end; st y, 1; end:", copies}, both_see));
}

TEST_CASE("one location is sequentially consistent only among morally strong accesses") {
  const std::string twice = "ld.relaxed.gpu r0, x; ld.relaxed.gpu r1, x";
  CHECK_FALSE(allows({"st.relaxed.gpu x, 1", twice}, stale_data));
  CHECK(allows({"st.weak x, 1", twice}, stale_data));

  const std::string disagree = R"(P0:r0 == 1 /\ P0:r1 == 2 /\ P1:r0 == 2 /\ P1:r1 == 1)";
  CHECK_FALSE(allows({twice, twice, "st.relaxed.gpu x, 1", "st.relaxed.gpu x, 2"}, disagree));
  CHECK(allows({twice, twice, "st x, 1", "st x, 2"}, disagree));
  CHECK_FALSE(allows({"st x, 1; st x, 2"}, "x != 2"));
  CHECK_FALSE(allows({"ld r0, x; st x, 1"}, "P0:r0 == 1"));
}

TEST_CASE("atomics are atomic within their scope") {
  CHECK_FALSE(allows(Columns(6, "red.gpu.add x, 1"), "x != 6"));
  CHECK(allows({"atom.cta.add r0, x, 1", "atom.gpu.add r0, x, 1"}, "x == 1"));
  CHECK_FALSE(allows(Columns(2, "atom.cas r0, x, 0, 1"), both_miss));
  CHECK_FALSE(allows({"mov r0, 7; atom.cas r0, x, 3, r0"}, R"(x != 7 \/ P0:r0 != 3)", "x = 3"));
  CHECK_FALSE(allows({"atom.cas r0, x, 1, 2; atom.max r1, x, -5"}, "x != 0"));
}

TEST_CASE("a barrier orders the threads of a block that meet at it") {
  const auto misses = [](const std::string& first, const std::string& second) {
    return allows({block_0 + "st x, 1;" + first, second + "; ld r1, x"}, "P1:r1 == 0");
  };
  CHECK_FALSE(misses("bar.sync 0", block_0 + "bar.sync 0"));
  CHECK_FALSE(misses("bar.arrive 0", block_0 + "bar.sync 0"));
  CHECK(misses("bar.sync 0", block_0 + "bar.arrive 0"));
  CHECK(misses("bar.sync 0", "bar.sync 0"));
  CHECK(misses("bar.sync 0", block_0 + "bar.sync 1"));
  CHECK(misses("bar.sync 0, 1", block_0 + "ld r0, y; bar.sync 0, r0"));
  CHECK_FALSE(misses("bar.sync 0, 0", block_0 + "ld r0, y; bar.sync 0, r0"));

  const std::string between = block_0 + "bar.sync 0; ld r0, x; bar.sync 0; ld r1, x";
  const std::string writer = block_0 + "bar.sync 0; st x, 1; bar.sync 0";
  CHECK(allows({between, writer}, "P0:r0 == 0"));
  CHECK_FALSE(allows({between, writer}, "P0:r1 == 0"));
}

TEST_CASE("a barrier with a quorum opens for the first to arrive, or never") {
  const auto three = [](int quorum) {
    const std::string meet = fmt::format("bar.sync 0, 0, {};", quorum);
    return Columns{block_0 + "st x, 1;" + meet, block_0 + meet + "ld r1, x", block_0 + meet};
  };
  CHECK(allows(three(2), "P1:r1 == 0"));
  CHECK_FALSE(allows(three(3), "P1:r1 == 0"));
  CHECK_FALSE(allows(three(4), "true"));
  CHECK_FALSE(
      allows({block_0 + "bar.sync 0; bar.sync 1", block_0 + "bar.sync 1; bar.sync 0"}, "true"));
}

TEST_CASE("aliases and other proxies need their fences, in order") {
  const auto misses = [](const std::string& code) {
    return allows({code}, "P0:r0 == 0",
                  "x = 0; y @ generic aliases x; s @ surface aliases x; t @ texture aliases y");
  };
  CHECK(misses("st x, 1; fence.sc.sys; ld r0, y"));
  CHECK_FALSE(misses("st x, 1; fence.proxy.alias; ld r0, y"));
  CHECK_FALSE(misses("sust s, 1; suld r0, s"));
  CHECK(misses("sust s, 1; ld r0, x"));
  const std::string flushed = "sust s, 1; fence.proxy.surface;";
  CHECK_FALSE(misses(flushed + "fence.proxy.alias; fence.proxy.texture; tld r0, t"));
  CHECK(misses(flushed + "fence.proxy.texture; fence.proxy.alias; tld r0, t"));
}

TEST_CASE("loops that wait or count are exact, and others are bounded") {
  const auto analysis_of = [](const std::string& code, const Limits& limits = {}) {
    const Analysis analysis =
        analyse(test_of({code, "st.relaxed.gpu f, 1"}, "locations [P0:r1]"), limits);
    std::vector<Value> values;
    for (const Outcome& outcome : analysis.outcomes) values.push_back(outcome.values[0].value());
    return std::pair(values, analysis.bound.has_value());
  };
  using Numbers = std::vector<Value>;
  CHECK(analysis_of("L: ld r1, f; beq r1, 0, L") == std::pair(Numbers{1}, false));
  CHECK(analysis_of("L: atom.cas r1, f, 1, 2; bne r1, 1, L") == std::pair(Numbers{1}, false));
  CHECK(analysis_of("L: atom.cas r1, f, 1, 2; beq r1, 0, L") == std::pair(Numbers{1}, false));
  CHECK(analysis_of("L: ld r1, f; bne r1, 2, L") == std::pair(Numbers{}, false));
  CHECK(analysis_of("L: ld r0, f; add r1, r1, r0; add r2, r2, 1; blt r2, 4, L") ==
        std::pair(Numbers{0, 1, 2, 3, 4}, false));
  const std::string counts_rounds = "L: add r1, r1, 1; ld r0, f; beq r0, 0, L";
  CHECK(analysis_of(counts_rounds) == std::pair(Numbers{1, 2, 3}, true));
  CHECK(analysis_of(counts_rounds, {.repeats = 0}) == std::pair(Numbers{1}, true));
}

TEST_CASE("a test that is too large is refused") {
  const auto [columns, reason] = GENERATE(table<Columns, std::string>({
      {Columns(12, "red.add x, 1; red.add y, 1; red.add z, 1"), "the limit is 64"},
      {{"L: add r0, r0, 1; bne r0, 0, L"}, "P0 runs more than"},
      {{"L: st x, 1; add r0, r0, 1; blt r0, 99, L"}, "P0 alone makes more than 64"},
      {Columns(2, "L: ld r0, x; beq r0, 0, M; M: add r1, r1, 1; blt r1, 30, L"), "too many ways"},
      {{"L: ld r0, x; beq r0, 0, M; M: add r1, r1, 1; blt r1, 13, L; "
        "N: add r0, r0, r0; add r2, r2, 1; blt r2, 400, N"},
       "too many ways"},
  }));
  CHECK_THROWS_WITH(analyse(test_of(columns, "")), Catch::Contains(reason));
  CHECK_THROWS_WITH(analyse(test_of({"st x, 1"}, ""), {.effort = 0}), Catch::Contains("--effort"));
}

}  // namespace
}  // namespace uvasim::litmus
