#include "tools/analysis/report/terminal_text.hpp"

#include <catch2/catch.hpp>

namespace uvasim::report {
namespace {

TEST_CASE("nothing that steers a terminal is printable") {
  CHECK(printable("é 漢 \x1b\a\n\x7f") == "é 漢 ????");
  CHECK(printable("\u009b") == "?");     // the one-character form of "escape ["
  CHECK(printable("\xc0\x9b") == "??");  // an overlong escape
  CHECK(printable("cut \xe6\xbc") == "cut ?");
  CHECK(printable("a\n\tb\r", "\n\t") == "a\n\tb?");
}

TEST_CASE("text is cut between characters") {
  CHECK(elide("abcdef", 6) == "abcdef");
  CHECK(elide("éééééé!", 6) == "ééé...");
  CHECK(elide("漢漢漢漢", 6) == "漢...");
  CHECK(elide("abcdef", 2) == "..");
}

TEST_CASE("lines break at spaces where they can") {
  using Lines = std::vector<std::string>;
  CHECK(wrap("one two  three", 7) == Lines{"one two", "three"});
  CHECK(wrap("abcdefgh i", 3) == Lines{"abc", "def", "gh", "i"});
  CHECK(wrap("", 3).empty());
}

TEST_CASE("a table that is too wide loses text, never numbers") {
  Table table({Table::Align::left, Table::Align::right});
  table.add({"a rather long name", "1"});
  table.add({"b", "123456789"});
  CHECK(table.text(18) == "a ra...          1\nb        123456789\n");
}

}  // namespace
}  // namespace uvasim::report
