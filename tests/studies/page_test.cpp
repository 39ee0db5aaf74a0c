#include "tests/studies/page.hpp"

#include <catch2/catch.hpp>

namespace uvasim::studies {
namespace {

using Catch::Contains;

std::string page_with(const std::string& block, const std::string& rows) {
  return "```sh\n" + block + "\n```\n\n| name | time | published |\n|---|---|---|\n" + rows +
         "\nText.\n";
}

ProgramOutcome refresh_text(const std::string& page) {
  const TemporaryFolder folder;
  folder.write("page.md", page);
  return refresh(folder.path() / "page.md");
}

TEST_CASE("a refresh rounds what is measured, and keeps what is published") {
  const std::string block = "echo a 1.23456; echo b 1234.56";
  CHECK(refresh_text(page_with(block, "| a | 7 | 1.50 |\n| |\n")).output ==
        page_with(block, "| a | 1.23 | 1.50 |\n| b | 1235 |\n"));
}

TEST_CASE("a refresh fails rather than print a wrong table") {
  const auto [block, message] = GENERATE(table<std::string, std::string>({
      {"echo a $(uvasim run no-such-study | cat)", "no-such-study"},
      {"echo a; echo b", "prints more rows"},
      {"true", "has more rows"},
  }));
  const ProgramOutcome outcome = refresh_text(page_with(block, "| a | 1 |\n"));
  CHECK(outcome.status == 1);
  CHECK_THAT(outcome.errors, Contains(message));
}

TEST_CASE("a page is stale once a word changes, or a number by more than 3%") {
  const auto stale_rows = [](const std::string& row) {
    return differences(tables_of(page_with("", row)), tables_of(page_with("", "| a | 100 |\n")))
        .size();
  };
  CHECK(stale_rows("| a | 102 |\n") == 0);
  CHECK(stale_rows("| a | 104 |\n") == 1);
  CHECK(stale_rows("| b | 100 |\n") == 1);
  CHECK(stale_rows("| a |\n") == 1);
}

}  // namespace
}  // namespace uvasim::studies
