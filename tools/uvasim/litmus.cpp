#include <fmt/format.h>

#include <filesystem>

#include "sim/host/embedded_files.hpp"
#include "sim/host/files.hpp"
#include "tools/teaching/litmus/parser.hpp"
#include "tools/teaching/litmus/presentation.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/counts.hpp"
#include "tools/uvasim/outputs.hpp"

namespace uvasim::cli {
namespace {

const Option assert_option{"--assert", "", "Exit with 1 unless the test's condition holds"};
const Option repeats_option{"--repeats", "N", "How often a loop that writes may repeat; 2"};
const Option effort_option{"--effort", "N", "Search N times as long before giving up"};

std::vector<std::string> shipped_litmus_tests() {
  std::vector<std::string> names;
  for (const EmbeddedFile& file : embedded_files()) {
    const std::filesystem::path path(file.path);
    if (path.parent_path() == "workloads/litmus") names.push_back(path.stem());
  }
  return names;
}

litmus::Test load_litmus_test(const Word& name) {
  const std::string shipped =
      fmt::format("{}workloads/litmus/{}.litmus", builtin_prefix, name.text);
  const bool is_file = file_exists(name.text) || name.text.find_first_of("./") != std::string::npos;
  if (!is_file && !builtin_text(shipped)) {
    const std::string hint = did_you_mean(name.text, shipped_litmus_tests());
    name.fail("no file or litmus test is called '{}'{}", name.text,
              hint.empty() ? "; 'uvasim litmus' lists them" : hint);
  }
  return litmus::parse(read_source(is_file ? name.text : shipped, name.where));
}

Suggestions suggest_litmus_tests(const Arguments& /*earlier*/, const std::string& /*typed*/) {
  return as_suggestions(shipped_litmus_tests());
}

ExitStatus list_litmus_tests(const Arguments& arguments) {
  if (!arguments.options.empty()) {
    arguments.options.front().second.fail("this needs a test to work on");
  }
  std::string text = "Litmus tests (uvasim litmus NAME)\n";
  for (const std::string& name : shipped_litmus_tests()) {
    text += fmt::format("  {:<16}{}\n", name, load_litmus_test({name}).description);
  }
  print(text);
  return ExitStatus::done;
}

ExitStatus analyse_litmus_test(const Arguments& arguments) {
  if (arguments.operands.empty()) return list_litmus_tests(arguments);
  const Outputs outputs(arguments);
  litmus::Limits limits;
  limits.repeats = read_count(arguments, repeats_option, 0, 64).value_or(limits.repeats);
  limits.effort = read_count(arguments, effort_option, 1, 10'000).value_or(limits.effort);

  const litmus::Test test = load_litmus_test(arguments.operands.front());
  const litmus::Analysis analysis = analyse(test, limits);
  outputs.write(page_of(test, analysis),
                [&](std::ostream& out) { write_json(out, test, analysis); });
  // A test that cannot finish meets any "forall", which is not what its author hoped for.
  const bool passes = analysis.holds && !analysis.outcomes.empty();
  return passes || !arguments.has(assert_option) ? ExitStatus::done : ExitStatus::mismatch;
}

const CommandRegistration litmus_registration(
    Purpose::look_closer,
    {"litmus",
     "List the outcomes that PTX's memory model allows a small test",
     {{"TEST", "a .litmus file, or a shipped test; without one, those are listed", false,
       PathUse::read, suggest_litmus_tests}},
     {json_option, report_option, assert_option, repeats_option, effort_option},
     analyse_litmus_test});

}  // namespace
}  // namespace uvasim::cli
