#include "tests/support/program.hpp"

#include <catch2/catch.hpp>
#include <sstream>

#include "sim/host/files.hpp"

namespace uvasim::end_to_end {

ProgramOutcome User::uvasim(const Words& words) const {
  Words arguments{"UVASIM_CUDA_COMPILER=clang", UVASIM_PROGRAM};
  arguments.insert(arguments.end(), words.begin(), words.end());
  return run_program("/usr/bin/env", arguments, path());
}

ProgramOutcome User::shell(const std::string& command) const {
  return run_program("/bin/sh", {"-c", R"(uvasim() { "$0" "$@"; }; )" + command, UVASIM_PROGRAM},
                     path());
}

std::string User::output_of(const Words& words) const {
  const ProgramOutcome outcome = uvasim(words);
  CAPTURE(words);
  INFO(outcome.errors);
  REQUIRE(outcome.errors.empty());
  REQUIRE(outcome.status == 0);
  return outcome.output;
}

json User::run(Words words, int status) const {
  words.insert(words.begin(), {"run", "--json", "-"});
  const ProgramOutcome outcome = uvasim(words);
  CAPTURE(words, outcome.errors);
  REQUIRE(outcome.status == status);
  return json::parse(outcome.output);
}

std::string User::refusal_of(const Words& words) const {
  const ProgramOutcome outcome = uvasim(words);
  CAPTURE(words, outcome.errors);
  CHECK(outcome.status == 2);
  CHECK(outcome.output.empty());
  return outcome.errors;
}

std::string project_file(const std::string& path) {
  return read_source(UVASIM_SOURCE_DIR "/" + path, {})->text;
}

Words listed(const std::string& kind) {
  std::istringstream lines(User().output_of({"list", kind}));
  Words names;
  for (std::string line; std::getline(lines, line);)
    names.push_back(line.substr(0, line.find(' ')));
  REQUIRE(!names.empty());
  return names;
}

}  // namespace uvasim::end_to_end
