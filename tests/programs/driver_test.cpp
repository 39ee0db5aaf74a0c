#include "tests/programs/guest_run.hpp"

namespace uvasim::end_to_end {
namespace {

TEST_CASE("The driver API behaves as an H100's") {
  passed(GENERATE("driver-contexts", "driver-beside-runtime", "driver-memory", "driver-modules",
                  "driver-linking", "driver-entry-points", "driver-clusters"));
}

TEST_CASE("A program of the driver API runs under every design") {
  const char* design =
      GENERATE("separate", "uva-pinned", "zero-copy", "managed", "managed-prefetch", "hmm", "svm");
  INFO(design);
  passed("driver-modules", {"--design", design, "--check-memory"});
}

TEST_CASE("Ranges are reserved, mapped and aliased as on an H100") {
  passed(GENERATE("mappings-grow", "mappings-mistakes", "mappings-beyond-reservation",
                  "mappings-on-host"));
}

TEST_CASE("Mappings are correct memory to the checker, and are drawn in a report") {
  passed("mappings-grow", {"--check-memory", "--report", "report.html"});
}

TEST_CASE("A right that is taken away is gone from the TLBs too") {
  CHECK(passed("mappings-read-only").result["faults"].size() == 1);
  CHECK(passed("mappings-peers", {"--platform", "classroom"}).result["faults"].size() == 1);
}

TEST_CASE("Mapping 1 GiB costs what it does on an H100") {
  const GuestRun run = passed("mappings-large");
  const auto [op, microseconds] = GENERATE(table<std::string, double>(
      {{"alloc", 15.5}, {"map", 0.79}, {"access", 58.5}, {"unmap", 30.5}, {"free", 275}}));
  const json step = run.steps(op).at(0);
  CAPTURE(op);
  CHECK((step["end_ns"].get<double>() - step["start_ns"].get<double>()) / 1e3 ==
        Approx(microseconds).epsilon(0.2).margin(0.3));
}

TEST_CASE("A design without one range of addresses is not judged on a program that maps memory") {
  CHECK_THAT(
      execute({GUEST_13, "mappings-grow"}, {"--design", "separate"}).result.at("inconclusive"),
      Catch::Contains("maps memory itself"));
}

}  // namespace
}  // namespace uvasim::end_to_end
