#pragma once

#include <catch2/catch.hpp>

#include "tests/support/program.hpp"

namespace uvasim::end_to_end {

struct GuestRun : ProgramOutcome {
  json result;

  std::vector<json> steps(const std::string& op) const {
    std::vector<json> found;
    for (const json& step : result["steps"]) {
      if (step["op"] == op) found.push_back(step);
    }
    return found;
  }
};

inline GuestRun execute(const Words& program, Words options = {}) {
  const User user;
  options.insert(options.begin(), {"exec", "--json", "result.json"});
  options.emplace_back("--");
  options.insert(options.end(), program.begin(), program.end());
  const ProgramOutcome outcome = user.uvasim(options);
  return {outcome, json::parse(user.read("result.json"), nullptr, false)};
}

/// A case of the guest, which checks its own results.
inline GuestRun passed(const std::string& name, const Words& options = {},
                       const char* guest = GUEST_13) {
  GuestRun run = execute({guest, name}, options);
  INFO(name << ": " << run.output << run.errors);
  REQUIRE(run.status == 0);
  REQUIRE_THAT(run.output, Catch::EndsWith("done\n"));
  return run;
}

}  // namespace uvasim::end_to_end
