// A litmus test is read, enumerated and shown.

#include "tools/fuzz/harness.hpp"

#include <algorithm>
#include <sstream>

#include "tools/teaching/litmus/parser.hpp"
#include "tools/teaching/litmus/presentation.hpp"

void uvasim::fuzz::try_bytes(std::string_view bytes) {
  const litmus::Test test =
      litmus::parse(std::make_shared<const SourceFile>(SourceFile{"input", std::string(bytes)}));
  const litmus::Analysis analysis = litmus::analyse(test, {.work_per_effort = 400'000});
  for (const litmus::Outcome& outcome : analysis.outcomes) {
    insist(std::ranges::count(outcome.values, std::optional<litmus::Value>()) == 0,
           "an outcome's values are known");
  }
  litmus::page_of(test, analysis);
  std::ostringstream json;
  litmus::write_json(json, test, analysis);
}
