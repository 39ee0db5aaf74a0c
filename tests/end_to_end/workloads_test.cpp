#include <catch2/catch.hpp>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {
namespace {

void check_right_answer(const json& result) {
  CHECK(result.at("status") == "ok");
  CHECK(result.at("expectations_held") == 1);
}

TEST_CASE("every workload is right under every design, at an awkward size") {
  const std::string workload = GENERATE(from_range(listed("workloads")));
  const std::string platform = GENERATE("h100-pcie5", "two-gpu-fpga-pcie2");
  const std::string design = GENERATE(from_range(listed("designs")));
  CAPTURE(workload, platform, design);
  if (workload == "attention" && platform != "h100-pcie5") return;  // too large for a Fermi's SM
  const std::string size =
      workload == "matrix-multiply" || workload == "attention" ? "params.n=80" : "params.n=10007";
  const json result =
      User().run({workload, "--platform", platform, "--design", design, "--set", size});
  check_right_answer(result);
  CHECK(result.at("time_ns") > 0);
}

TEST_CASE("every platform that has a GPU runs a kernel under every design") {
  const auto has_gpu = [](const std::string& name) {
    return name != "fpga-pcie3" && name != "nic-pcie5";
  };
  const std::string platform = GENERATE_COPY(filter(has_gpu, from_range(listed("platforms"))));
  const std::string design = GENERATE(from_range(listed("designs")));
  check_right_answer(User().run(
      {"vector-add", "--platform", platform, "--design", design, "--set", "params.n=10007"}));
}

TEST_CASE("a functional run takes no time to do the same work") {
  const std::string workload = GENERATE(from_range(listed("workloads")));
  CAPTURE(workload);
  const json functional = User().run({workload, "--functional"});
  check_right_answer(functional);
  CHECK(functional.at("time_ns") == 0);
  const json timed = User().run({workload});
  check_right_answer(timed);
  CHECK(functional.at("stats").at("gpu0.thread_instructions") ==
        timed.at("stats").at("gpu0.thread_instructions"));
}

TEST_CASE("a workload can be copied out, and compiled from its .cu") {
  const std::string workload = GENERATE(from_range(listed("workloads")));
  CAPTURE(workload);
  if (workload == "attention") return;  // whose source is Triton's
  const User user;
  std::string scenario = user.output_of({"show", "--source", workload});
  user.write("mine.yaml", scenario.replace(scenario.find(".ptx]"), 4, ".cu"));
  user.write(workload + ".cu", user.output_of({"show", "--source", workload + ".cu"}));
  check_right_answer(user.run({"mine.yaml", "--functional"}));
}

TEST_CASE("zero-copy wins a sparse gather and loses a matrix multiply") {
  const auto time_of = [](const std::string& workload, const std::string& design) {
    const Words words{workload, "--design", design, "--platform", "two-gpu-fpga-pcie2"};
    return User().run(words).at("time_ns").get<double>();
  };
  CHECK(time_of("sparse-gather", "zero-copy") < time_of("sparse-gather", "uva-pinned"));
  CHECK(time_of("matrix-multiply", "zero-copy") > time_of("matrix-multiply", "uva-pinned"));
}

}  // namespace
}  // namespace uvasim::end_to_end
