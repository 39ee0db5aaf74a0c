// Holds the manual to the program. For one page: test_docs '*examples*' -c docs/sweeps.md

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <filesystem>
#include <set>

#include "tests/docs/examples.hpp"
#include "tests/docs/references.hpp"

namespace uvasim::docs {
namespace {

const std::filesystem::path project_root = UVASIM_SOURCE_DIR;

std::set<std::string> pages_under(const std::string& folder) {
  std::set<std::string> pages;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(project_root / folder)) {
    if (entry.path().extension() == ".md") {
      pages.insert(entry.path().lexically_relative(project_root));
    }
  }
  REQUIRE(!pages.empty());
  return pages;
}

/// Each lesson and each study has a test of its own.
std::set<std::string> manual() {
  std::set<std::string> pages = pages_under("docs");
  pages.insert({"README.md", "workloads/lessons/README.md", "workloads/studies/README.md"});
  return pages;
}

TEST_CASE("the manual's examples do what it shows") {
  for (const std::string& page : manual()) {
    DYNAMIC_SECTION(page) {
      const Trial trial = try_examples(read_page(project_root / page));
      for (const std::string& skip : trial.skips) WARN(skip);
      INFO(fmt::format("{}", fmt::join(trial.failures, "\n")));
      CHECK(trial.failures.empty());
    }
  }
}

TEST_CASE("every link leads somewhere, and every path exists") {
  std::set<std::string> pages = manual();
  pages.merge(pages_under("workloads"));
  for (const std::string& page : pages) {
    CAPTURE(page);
    for (const std::string& link : broken_links(project_root / page)) FAIL_CHECK("link " << link);
    for (const std::string& path : missing_paths(read_page(project_root / page))) {
      FAIL_CHECK("path " << path);
    }
  }
}

TEST_CASE("the README links to every page of docs") {
  const std::vector<std::string> links = read_page(project_root / "README.md").links;
  for (const std::string& page : pages_under("docs")) {
    if (!page.starts_with("docs/examples/")) CHECK_THAT(links, Catch::VectorContains(page));
  }
}

}  // namespace
}  // namespace uvasim::docs
