#include "sim/base/diagnostics.hpp"

#include <catch2/catch.hpp>
#include <vector>

namespace uvasim {
namespace {

std::string error_in(std::string text, std::uint32_t line, std::uint32_t column) {
  const auto file = std::make_shared<SourceFile>(SourceFile{"a.yaml", std::move(text)});
  return InputError({file, line, column}, "wrong").what();
}

}  // namespace

TEST_CASE("An error shows its line and a caret") {
  CHECK(error_in("one\r\ntwo: 2\r\n", 2, 6) == "a.yaml:2:6: error: wrong\n  two: 2\n       ^");
}

TEST_CASE("The caret lines up after tabs and accents") {
  CHECK(error_in("\t\u00E9x", 1, 4) == "a.yaml:1:4: error: wrong\n  \t\u00E9x\n  \t ^");
}

TEST_CASE("An error without a line says what it can") {
  CHECK(error_in("one", 0, 0) == "a.yaml: error: wrong");
  CHECK(error_in("one", 7, 1) == "a.yaml:7:1: error: wrong");
  CHECK(std::string(InputError({}, "wrong").what()) == "error: wrong");
}

TEST_CASE("A long line is cut around the caret, and control characters are hidden") {
  const std::string shown =
      error_in(std::string(5000, 'a') + "\x1B!" + std::string(5000, 'b'), 1, 5002);
  CHECK(shown.size() < 400);
  CHECK_THAT(shown, Catch::Contains("a?!b"));
}

TEST_CASE("An error points out a character that only looks right, but not in a comment") {
  CHECK_THAT(error_in("a:\u00A01", 1, 1),
             Catch::Contains("wrong; this line has '\u00A0' (no-break space)"));
  CHECK_THAT(error_in("a: \u201Cb\u201D", 1, 1),
             Catch::Contains("'\u201C' (left double quotation mark)"));
  CHECK_THAT(error_in("a: \u22121", 1, 1), Catch::Contains("minus sign"));
  CHECK_THAT(error_in("a: \u00E9 \u00B5s # \u201Cb", 1, 1), Catch::Contains("wrong\n"));
}

TEST_CASE("Only near words are suggested") {
  const std::vector<std::string> words{"block", "grid", "registers", "x"};
  CHECK(did_you_mean("blokc", words) == "; did you mean 'block'?");
  CHECK(did_you_mean("GRID", words) == "; letter case matters: did you mean 'grid'?");
  CHECK(did_you_mean("reg", words) == "; did you mean 'registers'?");
  CHECK(did_you_mean("stream", words).empty());
  CHECK(did_you_mean("z", words).empty());
}

}  // namespace uvasim
