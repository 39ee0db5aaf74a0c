#include <catch2/catch.hpp>
#include <csignal>

#include "tests/programs/guest_run.hpp"

namespace uvasim::end_to_end {
namespace {

using Catch::Contains;

TEST_CASE("A program's calls are the steps of the result, and its output is its own") {
  const GuestRun run = passed("copies");
  CHECK(run.output == "done\n");
  CHECK_THAT(run.errors, Contains("h100-pcie5"));
  const auto launches = run.steps("launch");
  REQUIRE(launches.size() == 2);
  CHECK(launches[1]["name"] == "increase");
  CHECK(launches[1]["index"] == 1);
  CHECK(launches[1]["start_ns"] >= launches[0]["end_ns"]);
  CHECK(run.steps("copy").at(0)["bytes"] == 16384);
  CHECK(run.result["stats"]["driver.staged_bytes"] == 2 * 16384 + 28);
  CHECK(run.result["buffers"].contains("device_1"));
}

TEST_CASE("With JSON on standard output, a program prints to standard error") {
  const ProgramOutcome outcome = User().uvasim({"exec", "--json", "-", "--", GUEST_13, "printing"});
  CHECK(json::parse(outcome.output)["status"] == "ok");
  CHECK_THAT(outcome.errors, Contains("hello"));
}

TEST_CASE("Programs of both versions of CUDA run from any kind of fat binary") {
  CHECK(execute({GUEST_12, "copies", "lz4"}).output == "done\n");
  CHECK(execute({GUEST_13, "copies", "plain"}).output == "done\n");
  for (const char* name : {"managed", "errors"}) passed(name, {}, GUEST_12);
}

TEST_CASE("Each design puts a program's device memory where it puts a scenario's") {
  const auto stats_under = [](const char* design) {
    return passed("copies", {"--design", design}).result["stats"];
  };
  CHECK(stats_under("separate")["driver.staged_bytes"] > 2 * 16384);
  CHECK(stats_under("uva-pinned")["driver.staged_bytes"] == 0);
  CHECK(stats_under("zero-copy")["gpu0.link.upstream_bytes"] >= 2 * 16384);
  CHECK(stats_under("svm")["iommu.ats_requests"] > 0);
  const json managed = stats_under("managed");
  CHECK(managed["driver.migrated_bytes"] == 2 * 16384);
  CHECK(managed["gpu0.page_faults"] > 0);
  CHECK(stats_under("managed-prefetch")["gpu0.page_faults"] == 0);
}

TEST_CASE("The host's own touches bring managed pages back") {
  const json stats = passed("managed").result["stats"];
  CHECK(stats["driver.migrated_bytes"] == 4 * 16384);
  CHECK(stats["cpu.page_faults"] == 3);
}

TEST_CASE("Memory, streams and graphs behave as in CUDA") {
  const char* name = GENERATE("managed-variable", "managed-files", "registered", "pooled", "graphs",
                              "awaited-function", "spinning");
  passed(name);
}

TEST_CASE("A functional run of a program gives the same answers") {
  CHECK(passed("streams", {"--functional"}).result["time_ns"] == 0);
}

TEST_CASE("Two GPUs reach each other's memory") {
  CHECK(passed("peers", {"--platform", "classroom"}).result["stats"]["gpu1.warp_instructions"] > 0);
}

TEST_CASE("Copies and fills are ordered with the GPUs on which their buffers were allocated") {
  const char* design = GENERATE("uva", "managed", "managed-prefetch", "zero-copy", "svm");
  INFO(design);
  passed("across-gpus", {"--platform", "classroom", "--design", design});
}

TEST_CASE("A design that refuses a program's call cannot be judged") {
  const json refused = passed("unchecked-copy", {"--design", "separate"}).result;
  CHECK(refused.at("inconclusive") == "the program's cudaMemcpy failed with cudaErrorInvalidValue");
  CHECK_THAT(refused.dump(), Contains("in place of cudaMemcpyDefault"));
  CHECK_FALSE(passed("unchecked-copy").result.contains("inconclusive"));
}

TEST_CASE("Kernels use a program's own memory only where devices share its page tables") {
  passed("own-memory", {"--design", "svm"});
  CHECK(execute({GUEST_13, "own-memory"}).result["faults"][0]["kind"] == "illegal_address");
}

TEST_CASE("A shared mapping that a GPU uses stays one with its file and its other users") {
  passed("registered-sharing");
  passed("borrowed-sharing", {"--design", "svm"});
  passed("borrowed-sharing", {"--platform", "coherent-superchip"});
}

TEST_CASE("A forked child has its own copy of registered private memory") { passed("forked"); }

TEST_CASE("Memory that a program may only read stays so") {
  passed("registered-read-only");
  passed("registered-read-only", {"--design", "zero-copy"});
  passed("borrowed-read-only", {"--design", "svm"});
}

TEST_CASE("A shared mapping that uvasim cannot follow is bad input") {
  const GuestRun run = execute({GUEST_13, "unreachable-sharing"});
  CHECK(run.status == 2);
  CHECK_THAT(run.errors, Contains("shared mapping of /dev/zero"));
}

TEST_CASE("A kernel loses no update of a host thread that runs meanwhile") {
  passed("contention");
  passed("borrowed-contention", {"--design", "svm"});
  passed("contention", {"--platform", "coherent-superchip"});
}

TEST_CASE("A program's results repeat exactly") {
  const char* name = GENERATE("streams", "spinning");
  GuestRun first = passed(name);
  GuestRun second = passed(name);
  first.result.erase("host");
  second.result.erase("host");
  CHECK(first.output == second.output);
  CHECK(first.result == second.result);
}

TEST_CASE("A program's threads overlap in simulated time") {
  const auto launches = passed("threads", {"--set", "driver.launch_time=1ms"}).steps("launch");
  REQUIRE(launches.size() == 6);
  CHECK(launches.back()["end_ns"].get<double>() - launches.front()["start_ns"].get<double>() <
        3.5e6);
}

TEST_CASE("A kernel's fault is sticky, and the program's status is passed on") {
  const GuestRun run = passed("errors");
  CHECK(run.result["status"] == "fault");
  CHECK(run.result["faults"].size() == 1);
  CHECK(run.result["faults"][0]["step"] == "increase");
  CHECK(execute({GUEST_13, "failing"}).status == 17);
}

TEST_CASE("What kernels print comes when the host has waited for them") {
  CHECK(passed("printing").output == "launched\nhello\ndone\n");
}

TEST_CASE("A device pointer that the host follows stops the program with an explanation") {
  const GuestRun run =
      execute({GUEST_13, "device-pointer"}, {"--design", GENERATE("uva", "separate")});
  CHECK(run.status == 128 + SIGSEGV);
  CHECK(run.result["faults"][0]["kind"] == "host_segfault");
  CHECK_THAT(run.result["faults"][0]["message"],
             Contains("device pointer") && Contains("offset 12 in buffer 'device_1'"));
}

TEST_CASE("A program's own handler gets the faults that are not managed memory's") {
  const GuestRun run = execute({GUEST_13, "own-handler"});
  CHECK(run.output == "touched\n");
  CHECK(run.status == 42);
}

TEST_CASE("A call that is not supported says so once") {
  const GuestRun run = passed("unsupported-call");
  CHECK(run.output == "cudaErrorNotSupported\ndone\n");
  CHECK_THAT(run.errors, Contains("cudaImportExternalMemory is not supported"));
  CHECK(run.errors.find("cudaImport") == run.errors.rfind("cudaImport"));
}

TEST_CASE("Code that cannot be simulated is bad input") {
  const GuestRun strange = execute({GUEST_13, "unsupported-kernel"});
  CHECK(strange.status == 2);
  CHECK(strange.output == "before\n");
  CHECK_THAT(strange.errors, Contains("tcgen05"));
  const User user;
  CHECK_THAT(user.refusal_of({"exec", "--", GUEST_13, "copies", "no-ptx"}),
             Contains("NVCC_APPEND_FLAGS='-gencode arch=compute_90,code=compute_90'"));
  CHECK_THAT(user.refusal_of({"exec", "--", GUEST_13, "copies", "damaged"}),
             Contains("is damaged"));
  CHECK_THAT(user.refusal_of({"exec", "--", "./nothing"}), Contains("no program './nothing'"));
  CHECK_THAT(user.refusal_of({"exec", "--"}), Contains("needs a program"));
}

TEST_CASE("--check-memory finds a program's overrun, and nothing in correct programs") {
  const GuestRun run = execute({GUEST_13, "overrun"}, {"--check-memory"});
  CHECK(run.status == 3);
  CHECK_THAT(run.errors, Contains("device_1"));
  for (const char* name : {"copies", "managed", "streams", "graphs", "pooled"})
    passed(name, {"--check-memory"});
}

TEST_CASE("A closed library stops a program only at its first real call") {
  const User user;
  const auto run_with = [&user](const std::string& library, const std::string& call) {
    const std::string function = "extern \"C\" int " + call + "(void** handle)";
    user.write(
        "library.cpp",
        function + " { volatile int a[16] = {}; return a[0] + a[1] + a[2] + a[3] + a[4] + 9; }\n");
    user.write("app.cpp", function + ";\nint main() { void* h; return " + call + "(&h); }\n");
    const auto build = [&user](const Words& words) {
      REQUIRE(run_program(CXX, words, user.path()).status == 0);
    };
    build({"-shared", "library.cpp", "-o", "lib" + library + ".so"});
    build({"app.cpp", "-L.", "-l" + library, "-Wl,-rpath,$ORIGIN", "-o", "app"});
    return user.uvasim({"exec", "--", "./app"});
  };
  CHECK(run_with("cublas", "cublasCreate_v2").status == 0);
  const ProgramOutcome stopped = run_with("cublas", "cublasSgemm_v2");
  CHECK(stopped.status == 2);
  CHECK_THAT(stopped.errors, Contains("cublasSgemm_v2 of cuBLAS, a closed library"));
  CHECK(run_with("own", "cublasSgemm_v2").status == 9);
}

TEST_CASE("A script may start programs one after another") {
  const GuestRun run = execute(
      {"sh", "-c", R"("$0" registered && "$1" managed && "$0" registered)", GUEST_13, GUEST_12});
  CHECK(run.output == "done\ndone\ndone\n");
  CHECK(run.steps("launch").size() == 8);
  CHECK_THAT(execute({"true"}).errors, Contains("no call of CUDA"));
}

}  // namespace
}  // namespace uvasim::end_to_end
