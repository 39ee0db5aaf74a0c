// The checks of the manual must be able to fail.

#include <catch2/catch.hpp>

#include "tests/docs/examples.hpp"
#include "tests/docs/references.hpp"
#include "tests/support/program.hpp"
#include "tests/support/transcript.hpp"

namespace uvasim::docs {
namespace {

using end_to_end::first_missing;
using end_to_end::Markdown;
using end_to_end::Words;

TEST_CASE("an excerpt must be in the output, whole and in order") {
  const std::string output = "walks:   160\nmisses: 3 of\n9";
  CHECK(first_missing({"walks: 160", "misses ... of 9"}, output).empty());
  CHECK(first_missing({"walks: 16"}, output) == "walks: 16");
  CHECK(first_missing({"misses", "walks"}, output) == "walks");
}

TEST_CASE("a wrong block is reported with its line") {
  const auto [block, message] = GENERATE(table<std::string, std::string>({
      {"```sh\nfalse\ntrue\n```", "status 1 instead of 0"},
      {"```sh\nuvasim run nothing | cat\n```", "status 2 instead of 0"},
      {"```console\n$ echo 12\n1\n```", "did not print '1'"},
      {"```console\n$ true\n[exit status 3]\n```", "status 0 instead of 3"},
      {"```console\ntrue\n```", "must start with '$ '"},
      {"```yaml\nstep: []\n```", "did you mean 'steps'"},
      {"```python\nraise SystemExit(5)\n```", "status 5"},
      {"```\ntrue\n```", "names no language"},
  }));
  const Words failures = try_examples(Markdown("# Title\n\n" + block)).failures;
  REQUIRE(failures.size() == 1);
  CHECK_THAT(failures[0], Catch::StartsWith("line 3: ") && Catch::Contains(message));
}

TEST_CASE("only a right mark keeps a block from running") {
  const auto trial_under = [](const std::string& mark) {
    return try_examples(Markdown("<!-- " + mark + " -->\n```sh\nfalse\n```"));
  };
  const auto runs_under = [&](const std::string& mark) {
    return !trial_under(mark).failures.empty();
  };
  CHECK(trial_under("needs: planted_absent_program").skips.size() == 1);
  CHECK(!runs_under("not run: it needs root"));
  CHECK(!runs_under("needs: sh planted_absent_program"));
  CHECK(runs_under("needs: sh json"));
  CHECK(runs_under("not run"));
}

TEST_CASE("a block that names a file is there for the blocks below") {
  CHECK(try_examples(Markdown("```cuda\n// a.cu\n```\n<!-- file: b.txt -->\n```text\nbee\n```\n"
                              "```console\n$ cat a.cu \\\n  b.txt\n// a.cu\nbee\n```"))
            .failures.empty());
}

TEST_CASE("broken links and missing paths are found") {
  const TemporaryFolder folder;
  folder.write("b.md", "## The `--big` one, too\n");
  folder.write("a.md",
               "# A\n[1](#a) [2](#b) [3](b.md#the---big-one-too) [4](b.md#a) ![5](c.png) "
               "[6](https://example.org/c.md)");
  CHECK(broken_links(folder.path() / "a.md") == Words{"#b", "b.md#a", "c.png"});
  CHECK(missing_paths(Markdown("`sim/base` `sim/none` `workloads/NAME/NAME.yaml` `docs/a*.md`\n"
                               "```sh\nrun tools/none.py\n```")) ==
        Words{"sim/none", "tools/none.py"});
}

}  // namespace
}  // namespace uvasim::docs
