// The scenarios of tests/silicon/isa, whose expected files an H100 wrote, on the interpreter alone.

#include <algorithm>
#include <catch2/catch.hpp>
#include <filesystem>

#include "sim/formats/scenario/expectation.hpp"
#include "sim/formats/scenario/fill.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "tests/sim/base/scratch_folder.hpp"
#include "tests/sim/ptx/harness.hpp"

namespace uvasim::ptx::testing {
namespace {

class SiliconCase {
 public:
  explicit SiliconCase(const std::string& file)
      : scenario_(load_on_bare_machine(file)), gpu_(scenario_.modules.at(0)) {
    for (const scenario::Buffer& buffer : scenario_.buffers) {
      const std::uint64_t address = addresses_.emplace_back(gpu_.allocate(buffer.bytes));
      if (buffer.fill) buffer.fill->generate(0, gpu_.memory_at(address, buffer.bytes), {});
    }
  }

  /// Gives the number of launches.
  unsigned run() {
    unsigned launches = 0;
    scenario::StepCursor cursor(scenario_.threads.at(0).steps);
    while (const scenario::Step* step = cursor.next()) {
      if (const auto* launch = std::get_if<scenario::Launch>(&step->action)) {
        run(*launch);
        ++launches;
      } else {
        check(std::get<scenario::Expect>(step->action));
      }
    }
    return launches;
  }

 private:
  static scenario::Scenario load_on_bare_machine(const std::string& file) {
    const uvasim::testing::ScratchFolder folder;
    const scenario::LoadOptions options{
        .platform = folder.write("platform.yaml", R"(nodes:
  cpu: {type: cpu}
  root: {type: root_complex}
  iommu: {type: iommu, parent: root}
  gpu0: {type: gpu, parent: root})"),
        .design = folder.write("design.yaml", "description: Changes nothing")};
    return scenario::load_scenario(file, options,
                                   {.nodes = {{"cpu", NodeType::cpu},
                                              {"root_complex", NodeType::root_complex},
                                              {"iommu", NodeType::iommu},
                                              {"gpu", NodeType::gpu}}});
  }

  void run(const scenario::Launch& step) {
    Launch& launch = gpu_.launch;
    launch.kernel = step.kernel;
    launch.grid = step.grid;
    launch.block = step.block;
    launch.dynamic_shared = static_cast<std::uint32_t>(step.dynamic_shared);
    launch.parameters = step.parameters;
    for (const auto& [offset, pointer] : step.pointers) {
      const std::uint64_t address = addresses_[pointer.buffer] + pointer.offset;
      std::memcpy(&launch.parameters[offset], &address, sizeof address);
    }
    CAPTURE(step.kernel->name);
    REQUIRE(gpu_.run());
  }

  void check(const scenario::Expect& step) {
    const auto read = [&](std::uint64_t offset, std::span<std::byte> out) {
      std::ranges::copy(gpu_.memory_at(addresses_[step.buffer] + offset, out.size()), out.begin());
    };
    CHECK(step.expectation->mismatch(read, {}).value_or("none") == "none");
  }

  scenario::Scenario scenario_;
  Gpu gpu_;
  std::vector<std::uint64_t> addresses_;  // of the scenario's buffers
};

TEST_CASE("Instructions give an H100's bits, NaNs included, and approximations come close") {
  unsigned launches = 0;
  for (const auto& file :
       std::filesystem::directory_iterator(UVASIM_SOURCE_DIR "/tests/silicon/isa")) {
    if (file.path().extension() != ".yaml") continue;
    CAPTURE(file.path().filename());
    launches += SiliconCase(file.path()).run();
  }
  CHECK(launches == 1024);
}

TEST_CASE("A double-precision NaN that no operand brought is the same on every host") {
  constexpr std::uint64_t new_nan = 0xfff8000000000000;
  check_examples({
      {"mul.f64 %x0, 0.0, 0d7FF0000000000000", new_nan},
      {"fma.rz.f64 %x0, 0.0, 0d7FF0000000000000, 1.0", new_nan},
      {"rsqrt.approx.f64 %x0, -1.0", new_nan},
      {"add.f64 %x0, 1.0, 0d7FF8000000000123", 0x7ff8000000000123},
  });
}

}  // namespace
}  // namespace uvasim::ptx::testing
