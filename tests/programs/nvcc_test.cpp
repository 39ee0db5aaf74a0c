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

TEST_CASE("nvcc's default build runs, and a stripped one is told how to be built") {
  const User user;
  user.write(
      "empty.cu",
      "__global__ void k() {}\nint main() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n");
  build_with_nvcc(user, {"empty.cu"});
  const ProgramOutcome outcome = user.uvasim({"exec", "--", "./app"});
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.errors, Catch::Contains("launch  k"));
  build_with_nvcc(user, {"empty.cu", "-Xlinker", "-s"});
  CHECK_THAT(user.refusal_of({"exec", "--", "./app"}),
             Catch::Contains("NVCC_APPEND_FLAGS='-cudart shared'"));
}

TEST_CASE("A kernel uses a function and a variable of another file") {
  const User user;
  user.write("main.cu", R"(extern __device__ int base;
__device__ int more(int);
__managed__ int sum;
__global__ void k() { sum = more(base); }
int main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); return sum; }
)");
  user.write("other.cu",
             "__device__ int base = 40;\n__device__ int more(int x) { return x + 2; }\n");
  build_with_nvcc(user, {"-rdc=true", "main.cu", "other.cu"});
  CHECK(user.uvasim({"exec", "--", "./app"}).status == 42);
}

}  // namespace
}  // namespace uvasim::end_to_end

#endif
