// The scenarios of tests/silicon/hopper-isa, whose checksums an H100 gave.

#include <catch2/catch.hpp>
#include <filesystem>
#include <regex>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {
namespace {

const std::string isa_folder = "tests/silicon/hopper-isa/";

Words isa_scenarios() {
  Words names;
  for (const auto& file : std::filesystem::directory_iterator(UVASIM_SOURCE_DIR "/" + isa_folder))
    if (file.path().extension() == ".yaml") names.push_back(file.path().filename());
  REQUIRE(names.size() > 10);
  return names;
}

TEST_CASE("Hopper's instructions give an H100's bits, however they are run") {
  const std::string scenario = GENERATE(from_range(isa_scenarios()));
  Words words = GENERATE(Words{"--check-memory"}, Words{"--functional"},
                         Words{"--set", "sim.fidelity=sampled"});
  CAPTURE(scenario, words);
  words.push_back(UVASIM_SOURCE_DIR "/" + isa_folder + scenario);
  CHECK(User().run(words).at("expectations_held") > 0);
}

TEST_CASE("Bulk copies reach their memory wherever a design puts it") {
  const std::string scenario = GENERATE("load-tiles.yaml", "reductions.yaml", "clusters.yaml");
  Words words = GENERATE(Words{"--design", "zero-copy"}, Words{"--design", "managed"},
                         Words{"--design", "svm"},
                         Words{"--design", "svm", "--platform", "coherent-superchip"});
  CAPTURE(scenario, words);
  const User user;
  for (const std::string module : {"copies.ptx", "clusters.ptx"})
    user.write(module, project_file(isa_folder + module));
  user.write(scenario, std::regex_replace(project_file(isa_folder + scenario),
                                          std::regex(", memory: gpu0"), ""));
  words.push_back(scenario);
  CHECK(user.run(words).at("expectations_held") > 0);
}

}  // namespace
}  // namespace uvasim::end_to_end
