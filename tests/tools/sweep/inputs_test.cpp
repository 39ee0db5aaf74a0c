#include "tools/analysis/sweep/store/inputs.hpp"

#include <catch2/catch.hpp>

#include "sim/formats/cuda/dependencies.hpp"
#include "sim/host/files.hpp"
#include "tests/sim/base/scratch_folder.hpp"
#include "tools/analysis/sweep/slurm/client.hpp"

namespace uvasim::sweep {

TEST_CASE("A run reads the kept copy of a small file, and notices a change to a streamed one") {
  const testing::ScratchFolder folder;
  const std::string small = folder.write("small", "before");
  const std::string trace = folder.write("trace", "1234");
  std::string list;
  {
    InputRecorder recorder;
    read_source(small, {});
    note_streamed_input(trace);
    list = recorder.list(recorder.take());
    for (const auto& [name, bytes] : recorder.files()) folder.write("kept/" + name, bytes);
    CHECK_THROWS_WITH(note_streamed_input("/dev/null"), Catch::Contains("plain file"));
  }
  std::filesystem::remove(small);
  const KeptInputs kept(folder.path("kept"), list);
  const InputWatcher another;
  CHECK(file_exists(small));
  CHECK(read_source(small, {})->text == "before");

  folder.write("trace", "1234");
  CHECK_NOTHROW(kept.require_unchanged());
  folder.write("trace", "12345");
  CHECK_THROWS_WITH(kept.require_unchanged(), Catch::Contains("trace' has changed"));
}

TEST_CASE("Inputs are told apart by their places in the project, wherever that is") {
  const Input one{Input::Use::copied, "1"};
  const Input two{Input::Use::copied, "2"};
  const std::string identity = identity_of({{"/p/a", one}, {"/p/b", two}}, "/p");
  CHECK(identity == identity_of({{"/q/./b", two}, {"/q/a", one}}, "/q"));
  CHECK(identity != identity_of({{"/p/a", two}, {"/p/b", one}}, "/p"));
}

TEST_CASE("The headers of a kernel may have any name") {
  CHECK(cuda::prerequisites_in("m.ptx : m.cu \\\n  a\\ b\\#$$.h /c.h\n") ==
        std::vector<std::string>{"m.cu", "a b#$.h", "/c.h"});
}

TEST_CASE("An array keeps within each of the site's limits") {
  CHECK(array_limit_in("MaxArraySize  = 501\nMaxJobCount = 10000\n") == 501);
  CHECK(array_limit_in("MaxArraySize = 501\nSchedulerParameters = a,max_array_tasks=30,b\n") == 30);
  CHECK(array_limit_in("MaxArraySize = 4000001\nMaxJobCount = 10000\n") == 5000);
}

}  // namespace uvasim::sweep
