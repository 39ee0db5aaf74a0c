#include <catch2/catch.hpp>
#include <cfenv>
#include <future>
#include <nlohmann/json.hpp>
#include <uvasim/machine.hpp>

namespace uvasim::api {
namespace {

using Catch::Contains;

Workload adding_one() {
  return Workload()
      .add_param("n", "64")
      .add_module(UVASIM_SOURCE_DIR "/tests/models/kernels.ptx")
      .add_buffer("in", "{type: u32, count: n, fill: iota}")
      .add_buffer("out", "type: u32\ncount: n")
      .add_step("launch: {name: add, kernel: add_one, grid: 1, block: n, args: [in, out]}");
}

InputError refusal_of(const Machine& machine, const Workload& workload) {
  try {
    machine.run(workload);
  } catch (const InputError& error) {
    return error;
  }
  throw std::logic_error("it ran");
}

}  // namespace

TEST_CASE("A program gives a kernel its data and reads the answer, under every design") {
  const std::string design =
      GENERATE("separate", "uva", "uva-pinned", "zero-copy", "managed", "managed-prefetch", "svm");
  const std::vector<std::uint32_t> first{7, 8, 9};
  std::vector<std::uint32_t> answer{8, 9, 10};
  answer.resize(64, 1);

  const Result result = Machine("classroom")
                            .set_design(design)
                            .run(adding_one().fill("in", first.data(), 12).keep("out"));
  CHECK(result.status == Status::ok);
  CHECK(result.values<std::uint32_t>("out") == answer);
  CHECK_THROWS_WITH(result.values<std::uint32_t>("in"), Contains("'in' was not kept"));
}

TEST_CASE("The caller's rounding mode neither changes a result nor is changed") {
  const Workload filled = Workload().add_buffer("x", "{type: f32, count: 1, fill: 0.7}").keep("x");
  std::fesetround(FE_UPWARD);
  const Result result = Machine("classroom").run(filled);
  const int mode = std::fegetround();
  std::fesetround(FE_TONEAREST);
  CHECK(mode == FE_UPWARD);
  CHECK(result.values<std::uint32_t>("x").at(0) == 0x3F333333);
}

TEST_CASE("A result of no run can be read, and assigned to") {
  Result result;
  CHECK(nlohmann::json::parse(result.json())["steps"].empty());
  CHECK_THAT(result.summary(), Contains("ok"));
  result = Machine("classroom").run(adding_one());
  CHECK(result.step("add").detail == "add_one on gpu0");
}

TEST_CASE("A result's members are those of its JSON") {
  const Result result = Machine("classroom").set("params.n", "32").run(adding_one());
  const auto json = nlohmann::json::parse(result.json());
  CHECK(result.time_ns == json["time_ns"]);
  CHECK(result.stats == json["stats"].get<std::map<std::string, double>>());
  CHECK(json["config"]["params.n"] == 32);
  REQUIRE(result.steps.size() == json["steps"].size());
  CHECK(result.step("add").op == "launch");
  CHECK(result.step("add").duration_ns == json["steps"].back()["duration_ns"]);
  CHECK(result.step("add").end_ns == json["steps"].back()["end_ns"]);
  CHECK_THROWS_AS(result.step("add", 1), std::out_of_range);
  CHECK_THAT(result.summary(), Contains("add"));
  CHECK(result.problems().empty());
}

TEST_CASE("Added nodes and links extend a platform") {
  Machine machine("classroom");
  machine.add_node("gpu2", "{type: gpu, parent: root, sms: 1}")
      .add_link("bridge", "{between: [gpu0, gpu2]}");
  const Result result = machine.run(Workload::from_yaml(R"(
    buffers: {a: {size: 4096, memory: gpu0}, b: {size: 4096, memory: gpu2}}
    steps: [peer: {device: gpu0, to: gpu2}, copy: {from: a, to: b}])"));
  CHECK(result.stats.at("bridge.gpu0.upstream_bytes") == 4096);
}

TEST_CASE("A shipped workload runs by its name, and functionally in no time") {
  const Result result = Machine()
                            .set("params.n", "1024")
                            .set_functional()
                            .run(Workload::from_file("vector-add").keep("c"));
  CHECK(result.time_ns == 0);
  CHECK(result.values<float>("c").at(3) == 41);
  CHECK_THROWS_AS(Workload::from_file("vector-add").add_step("sync"), std::logic_error);
}

TEST_CASE("Faults and mismatches are results") {
  const Result faulted = Machine().run(adding_one().add_step(
      "launch: {name: bad, kernel: add_one, grid: 1, block: 1, args: [16, out]}"));
  REQUIRE(faulted.status == Status::fault);
  CHECK(faulted.faults.at(0).kind == "illegal_address");
  CHECK(faulted.faults.at(0).step == "bad");
  CHECK(faulted.faults.at(0).address == 16U);

  const Result wrong = Machine().run(adding_one().add_step("expect: {buffer: out, values: [5]}"));
  CHECK(wrong.status == Status::mismatch);
  CHECK_THAT(wrong.problems(), Contains("out"));
}

TEST_CASE("A buffer that is not allocated at the end has no contents") {
  Workload workload;
  workload.add_step("alloc: {buffer: stays, size: 4, fill: 3, memory: pinned}")
      .add_step("alloc: {buffer: goes, size: 4}")
      .add_step("free: {buffer: goes}");
  const Result result = Machine().run(workload.keep("stays").keep("goes"));
  CHECK(result.values<char>("stays") == std::vector<char>(4, 3));
  CHECK(!result.contents.contains("goes"));
}

TEST_CASE("Mistakes are located, and leave the library usable") {
  const InputError error = refusal_of(Machine(), Workload::from_yaml("steps:\n  - snyc\n", "mine"));
  CHECK(std::tuple(error.file, error.line, error.column) == std::tuple("mine", 2U, 5U));
  CHECK_THAT(error.what(), Contains("did you mean 'sync'"));

  const std::vector<char> bytes(257);
  CHECK_THAT(refusal_of(Machine(), adding_one().fill("in", bytes.data(), bytes.size())).what(),
             Contains("'in' has 256 bytes"));
  CHECK_THAT(refusal_of(Machine(), adding_one().keep("outt")).what(), Contains("no buffer 'outt'"));
  CHECK_THAT(refusal_of(Machine("classroom").add_node("a: b", "{type: gpu}"), {}).what(),
             Contains("'a: b' cannot name a node"));
  CHECK(Machine().run({}).status == Status::ok);
}

TEST_CASE("Runs from several threads give what one alone does") {
  const auto time = [] { return Machine("classroom").run(adding_one()).time_ns; };
  std::future<double> other = std::async(std::launch::async, time);
  const double beside = time();
  CHECK(other.get() == beside);
  CHECK(time() == beside);
}

}  // namespace uvasim::api
