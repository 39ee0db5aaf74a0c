#include "sim/formats/cuda/compiler.hpp"

#include <catch2/catch.hpp>
#include <cstdlib>

#include "sim/formats/cuda/compiler_messages.hpp"
#include "sim/host/process.hpp"

namespace uvasim::cuda {
namespace {

using Catch::Contains;
using Catch::StartsWith;

class ScopedVariable {
 public:
  ScopedVariable(const char* name, const std::string& value) : name_(name) {
    if (const char* old = std::getenv(name)) old_ = old;
    setenv(name, value.c_str(), 1);
  }
  ~ScopedVariable() { old_ ? setenv(name_, old_->c_str(), 1) : unsetenv(name_); }

 private:
  const char* name_;
  std::optional<std::string> old_;
};

/// clang always, and nvcc where it is installed.
std::vector<std::string> installed_compilers() {
  if (find_program("nvcc")) return {"clang", "nvcc"};
  return {"clang"};
}

TEST_CASE("a module finds its neighbours in a folder of any name, and leaves nothing behind") {
  const TemporaryFolder folder;
  const TemporaryFolder scratch;
  const ScopedVariable compiler("UVASIM_CUDA_COMPILER",
                                GENERATE(from_range(installed_compilers())));
  const ScopedVariable temporary("TMPDIR", scratch.path());
  folder.write("-a $b,c/answer.h", "constexpr std::uint32_t answer = 4242;\n");
  const SourceFile source{folder.path() / "-a $b,c/-k.cu", R"(#include <cuda_runtime.h>
#include <cstdint>
#include "answer.h"
extern "C" __global__ void tell(unsigned* out) { out[threadIdx.x] = answer; }
)"};

  CHECK_THAT(compile(source, {}).text, Contains(".entry tell") && Contains("4242") &&
                                           Contains(".loc") && Contains('"' + source.name + '"') &&
                                           !Contains(scratch.path()));
  CHECK(std::filesystem::is_empty(scratch.path()));
}

TEST_CASE("a compiler's error is at the user's line") {
  const TemporaryFolder folder;
  const ScopedVariable compiler("UVASIM_CUDA_COMPILER",
                                GENERATE(from_range(installed_compilers())));
  CHECK_THROWS_WITH(compile({"k.cu", "__global__ void k() {\n  mistake = 1;\n}\n"}, {}),
                    StartsWith("k.cu:2:3: error: ") && Contains("mistake = 1;"));

  folder.write("bad.h", "\n\n  mistake x;\n");
  CHECK_THROWS_WITH(compile({folder.path() / "k.cu", "#include \"bad.h\"\n"}, {}),
                    StartsWith((folder.path() / "bad.h:3:3: error: ").string()));
}

TEST_CASE("an error inside the prelude is blamed on its caller") {
  const ScopedVariable compiler("UVASIM_CUDA_COMPILER", "clang");
  CHECK_THROWS_WITH(compile({"k.cu", "__global__ void k(float3* p) {\n  __ldg(p);\n}\n"}, {}),
                    StartsWith("k.cu:2:3: error: ") && Contains("16 bytes"));
}

TEST_CASE("a missing or failing compiler is explained where the module is named") {
  const TemporaryFolder empty;
  const SourceLocation named_at{std::make_shared<SourceFile>(SourceFile{"case.yaml", ""}), 2, 11};
  const auto refusal = [&](const std::string& compiler, const std::string& reason) {
    const ScopedVariable chosen("UVASIM_CUDA_COMPILER", compiler);
    CHECK_THROWS_WITH(compile({"k.cu", ""}, named_at),
                      StartsWith("case.yaml:2:11: error: ") && Contains(reason));
  };
  refusal("false", "could not compile 'k.cu' (exit status 1)");
  const ScopedVariable path("PATH", empty.path());
  refusal("", "apt-get install clang");
  refusal("clang", "no such program");
}

TEST_CASE("only the first error and its notes are read") {
  const std::vector<CompilerMessage> messages = first_error(
      "In file included from a.cu:1:\n"
      "a.cu:1:1: note: on a warning\n"
      "b.h(12): error #20-D: first: it is wrong\n"
      "a.cu:3:7: note: used here\n"
      "a.cu:9: fatal error: second\n");
  REQUIRE(messages.size() == 2);
  CHECK(messages[0].file == "b.h");
  CHECK(messages[0].line == 12);
  CHECK(messages[0].text == "first: it is wrong");
  CHECK(messages[1].column == 7);
}

}  // namespace
}  // namespace uvasim::cuda
