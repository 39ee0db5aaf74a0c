#include <catch2/catch.hpp>

#include "tests/support/program.hpp"

// Only where nvcc is installed.
#ifdef NVCC

namespace uvasim::end_to_end {
namespace {

void build_with_nvcc(const User& user, Words arguments) {
  arguments.insert(arguments.end(), {"-arch=sm_90", "-o", "app"});
  const ProgramOutcome outcome = run_program(NVCC, arguments, user.path());
  INFO(outcome.output << outcome.errors);
  REQUIRE(outcome.status == 0);
}

TEST_CASE("A program from nvcc runs, though its RPATH leads to the real runtime") {
  const User user;
  const auto toolkit = std::filesystem::canonical(NVCC).parent_path().parent_path();
  build_with_nvcc(
      user, {std::string(UVASIM_SOURCE_DIR) + "/tests/programs/features.cu", "-cudart", "shared",
             "-Xlinker", "--disable-new-dtags,-rpath," + (toolkit / "lib64").string()});
  const ProgramOutcome outcome = user.uvasim({"exec", "--", "./app"});
  CHECK(outcome.output ==
        "properties 9.0 132 232448 16384 1024 1\ncooperative 356\ntexture 15\ngraph 1020304\n"
        "cudaSuccess\ncudaErrorAssert\n");
  CHECK_THAT(outcome.errors, Catch::Contains("Assertion `value == 0` failed"));
}

TEST_CASE("A program with a static runtime is told what to do") {
  const User user;
  user.write("empty.cu", "__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n");
  build_with_nvcc(user, {"empty.cu"});
  CHECK_THAT(user.refusal_of({"exec", "--", "./app"}), Catch::Contains("nvcc -cudart shared"));
}

}  // namespace
}  // namespace uvasim::end_to_end

#endif
