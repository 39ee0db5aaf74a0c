#include "tests/programs/guest_run.hpp"

namespace uvasim::end_to_end {
namespace {

TEST_CASE("Forked ranks use a GPU at once, each in its own space") {
  const char* design = GENERATE("uva", "separate", "managed", "svm");
  INFO(design);
  CHECK(passed("ranks", {"--design", design}).steps("launch").size() == 60);
}

TEST_CASE("Processes share buffers, events and frames") {
  const char* design = GENERATE("uva", "uva-pinned", "zero-copy");
  INFO(design);
  passed("handles-between-processes", {"--design", design});
  passed("mappings-between-processes", {"--design", design});
}

TEST_CASE("CUDA_VISIBLE_DEVICES hides and orders GPUs") {
  const auto with = [](const std::string& list) {
    return execute({"env", "CUDA_VISIBLE_DEVICES=" + list, GUEST_13, "count-devices"},
                   {"--platform", "classroom"});
  };
  const auto [list, seen] = GENERATE(table<std::string, std::string>(
      {{"", "100 0"}, {"0,0", "101 0"}, {"0,5", "0 1"}, {"5,0", "100 0"}, {"1,0", "0 2"}}));
  CAPTURE(list);
  const GuestRun run = with(list);
  CHECK(run.output == seen + "\ndone\n");
  CHECK((run.result["stats"].value("gpu1.warp_instructions", 0) > 0) == (list == "1,0"));
}

TEST_CASE("Every usual clock shows simulated time, and timeouts still end") {
  passed(GENERATE("clocks", "timeouts"), {"--set", "driver.launch_time=100s"});
}

}  // namespace
}  // namespace uvasim::end_to_end
