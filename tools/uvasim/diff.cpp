#include <fmt/format.h>

#include "models/machine/simulation.hpp"
#include "sim/base/text.hpp"
#include "tools/analysis/sweep/difference.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {
namespace {

const Option every_difference_option{"--all", "", "Show every difference, not only the largest"};

ExitStatus diff_results(const Arguments& arguments) {
  const Outputs outputs(arguments);
  const Word& a = arguments.operands.front();
  const Word& b = arguments.operands.back();
  const sweep::Difference difference{sweep::read_result(a.text, a.where),
                                     sweep::read_result(b.text, b.where)};
  const std::string heading = fmt::format("A: {}\nB: {}\n", printable(a.text), printable(b.text));
  outputs.write(
      heading + sweep::format_difference(difference, settings_catalogue(),
                                         arguments.has(every_difference_option)),
      {{json_option, [&](std::ostream& out) { sweep::write_difference_json(out, difference); }}});
  return ExitStatus::done;
}

const CommandRegistration diff_registration(
    Purpose::look_closer,
    {"diff",
     "Show what differs between two results, in settings and in outcome",
     {{"RESULT", "the JSON of a run or of a sweep's point, or COMPARISON.json:DESIGN", true,
       PathUse::read},
      {"OTHER", "a second result", true, PathUse::read}},
     {every_difference_option, json_option},
     diff_results});

}  // namespace
}  // namespace uvasim::cli
