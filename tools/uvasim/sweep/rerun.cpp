#include <iostream>

#include "tools/analysis/sweep/store/fingerprint.hpp"
#include "tools/analysis/sweep/store/folder.hpp"
#include "tools/uvasim/single_run.hpp"
#include "tools/uvasim/sweep/workloads.hpp"

namespace uvasim::cli {
namespace {

/// The point runs in its sweep's directory, but the user's own paths are meant from here.
Word from_here(const Option& option, Word value) {
  const bool is_path = option.is_output()
                           ? value.text != "-"
                           : option.path == PathUse::read && std::filesystem::exists(value.text);
  if (is_path) value.text = std::filesystem::absolute(value.text);
  return value;
}

ExitStatus rerun_point(const Arguments& given) {
  const Word& file = given.operands.front();
  Outputs(given).protect(file.text);
  const sweep::Recipe recipe = sweep::read_recipe(file.text, file.where);
  Arguments arguments = arguments_of(recipe);
  for (const auto& [option, value] : given.options) {
    arguments.options.emplace_back(option, from_here(option, value));
  }
  if (recipe.simulator != sweep::simulator_fingerprint()) {
    std::cerr << "note: another build of uvasim made this point, so the result may differ\n";
  }
  const sweep::Folder folder(std::filesystem::canonical(file.text).parent_path().parent_path(), {});
  std::optional<sweep::KeptInputs> inputs;
  if (std::filesystem::exists(folder.inputs() / recipe.inputs)) {
    inputs.emplace(folder.inputs(), recipe.inputs);
  } else {
    std::cerr << "note: this point is not in its sweep's folder, so its files are read as they "
                 "are now\n";
  }
  std::error_code error;
  std::filesystem::current_path(recipe.directory, error);  // the kept inputs may do without
  if (inputs) inputs->require_unchanged();
  return exit_status_of(run_and_report(arguments));
}

const CommandRegistration rerun_registration(
    Purpose::look_closer,
    {"rerun",
     "Run one point of a sweep again, from the files that the sweep kept",
     {{"POINT", "its file, which the column 'result' of results.csv names", true, PathUse::read}},
     {},
     rerun_point},
    single_run_options);

}  // namespace
}  // namespace uvasim::cli
