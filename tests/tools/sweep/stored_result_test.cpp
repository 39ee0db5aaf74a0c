#include "tools/analysis/sweep/store/stored_result.hpp"

#include <catch2/catch.hpp>

#include "tests/sim/base/scratch_folder.hpp"

namespace uvasim::sweep {

TEST_CASE("A program that failed is an error, to be tried again only if it was killed") {
  const testing::ScratchFolder folder;
  const auto ending_with = [&](const std::string& status) {
    const std::string text = R"({"version": 1, "status": "ok", "program_status": )" + status + "}";
    return read_result(folder.write("result.json", text), {});
  };
  CHECK(ending_with("0").status == "ok");
  CHECK(ending_with("1").status == "error");
  CHECK(ending_with("1").cause == "the program's exit status was 1");
  CHECK(!ending_with("139").is_transient);
  CHECK(ending_with("137").is_transient);
}

}  // namespace uvasim::sweep
