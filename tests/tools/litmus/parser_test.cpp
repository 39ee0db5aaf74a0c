#include <catch2/catch.hpp>

#include "tests/tools/litmus/columns.hpp"

namespace uvasim::litmus {
namespace {

TEST_CASE("a test is read with its comments, initial values and clauses") {
  const Test test = parse_text(
      "PTX A name\r\n\"About\n it\" \"and \"more\"\" Cycle=Rfe\n{ x = -2; 1:r3 = 0x10; } (* a "
      "comment *)\n"
      " P0@cta 0, gpu 1 | P1@cpu ;\r\n"
      " ld r0, 5        | ;  // a move\n"
      " st.weak [x], r0 | ld.global r1, x ;\n"
      "locations [x; P1:r3] filter 1:r1 < 0 ~exists (not  [x] = 5)");
  CHECK(test.name == "A name");
  CHECK(test.description == "About it");
  CHECK(test.condition_text == "~exists (not [x] = 5)");
  const Analysis analysis = analyse(test);
  CHECK(analysis.holds);
  REQUIRE(analysis.outcomes.size() == 1);
  CHECK(analysis.outcomes[0].values == Values{5, 16, -2});
}

TEST_CASE("conjunction binds tighter than disjunction") {
  CHECK(allows({"st x, 1"}, R"(x == 1 \/ x == 2 /\ false)"));
  CHECK_FALSE(allows({"st x, 1"}, R"((x == 1 \/ x == 2) /\ ~true)"));
}

TEST_CASE("a mistake is told with its place") {
  const std::string head = "PTX t\n{ data = 0; }\nP0@cta 0,gpu 0 | P1@cpu ;\n";
  const auto [text, error] = GENERATE_COPY(table<std::string, std::string>({
      {"", "1:1: error: a litmus test starts with 'PTX'"},
      {"X86 SB\n{}", "1:1: error: a litmus test starts with 'PTX'"},
      {"PTX t\n \"open", "2:2: error: this \" is never closed"},
      {"PTX t\n{ x = y; }", "2:7: error: an initial value is a number"},
      {"PTX t\n{ x = 1; x = 2; }", "2:10: error: 'x' is already declared"},
      {"PTX t\n{ x = 99999999999999999999; }", "2:7: error: '99999999999999999999' is not"},
      {"PTX t\n{ y @ generic aliases y; }", "2:23: error: expected a location declared above"},
      {"PTX t\n{ P2:r0 = 0; }\nP0@cpu;", "2:3: error: there is no thread P2"},
      {"PTX t\n{}\nP0@cpu | P0@cpu;", "3:10: error: there is already a thread P0"},
      {head + "st data, 1 ;", "4:12: error: a row needs a cell for each thread"},
      {head + "st data, 1 |", "4:13: error: expected an instruction, but the file ends"},
      {head + "cp.async data | ;", "4:1: error: the model has no instruction 'cp'"},
      {head + "ld.aquire.gpu r0, data | ;", "4:4: error: '.aquire' does not fit"},
      {head + "st.acquire.gpu data, 1 | ;", "4:4: error: '.acquire' does not fit"},
      {head + "ld.relaxed r0, data | ;", "4:1: error: 'ld.relaxed' needs one of .cluster, .cta"},
      {head + "ld.weak r0, r1 | ;", "4:13: error: expected a location's name"},
      {head + "| fence.sc.gpu ;", "4:3: error: P1 runs on the CPU"},
      {head + "goto L | L: ;", "4:6: error: P0 has no label 'L'"},
      {head + "exists (dada == 1)", "4:9: error: there is no location 'dada'; did you mean 'data'"},
      {head + "exists (P1:r0 == 1)", "4:12: error: P1 has no register r0"},
      {head + "exists data == 1)", "4:17: error: expected the end of the test"},
      {head + "exists " + std::string(5000, '('), "4:209: error: this is nested too deeply"},
  }));
  CHECK_THROWS_WITH(parse_text(text), Catch::StartsWith("test:" + error));
}

}  // namespace
}  // namespace uvasim::litmus
