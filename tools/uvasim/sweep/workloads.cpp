#include "tools/uvasim/sweep/workloads.hpp"

#include <sstream>

#include "models/machine/simulation.hpp"
#include "sim/formats/scenario/lifetime.hpp"
#include "sim/host/files.hpp"
#include "sim/host/process.hpp"
#include "tools/uvasim/common.hpp"

namespace uvasim::cli {
namespace {

/// Kernels may lie in any of them.
std::vector<std::string> libraries_of(const std::filesystem::path& program) {
  std::vector<std::string> libraries;
  const auto ldd = find_program("ldd");
  std::istringstream lines(ldd ? run_program(*ldd, {program}, ".").output : "");
  for (std::string line; std::getline(lines, line);) {
    constexpr std::string_view arrow = " => ";
    const std::size_t first = line.find(arrow);
    const std::size_t last = line.rfind(" (");
    if (first == std::string::npos || last == std::string::npos || last <= first) continue;
    libraries.push_back(line.substr(0, last).substr(std::min(first + arrow.size(), last)));
  }
  return libraries;
}

}  // namespace

Arguments arguments_of(const sweep::Recipe& recipe) {
  Arguments arguments;
  if (recipe.program.empty()) arguments.operands.push_back({recipe.workload});
  for (const std::string& word : recipe.program) arguments.program.push_back({word});
  const auto add = [&](const Option& option, const std::string& value) {
    arguments.options.emplace_back(option, Word{value});
  };
  if (recipe.options.platform) add(platform_option, *recipe.options.platform);
  if (recipe.options.design) add(design_option, *recipe.options.design);
  for (const std::string& setting : recipe.options.settings) add(set_option, setting);
  if (recipe.functional) add(functional_option, functional_option.name);
  add(lifetime_option, std::string(name_of(recipe.options.lifetime)));
  return arguments;
}

Workloads::Open& Workloads::open(const sweep::Recipe& recipe) {
  const std::pair key(recipe.workload, recipe.program);
  if (Open* known = find_in(open_, key)) return *known;
  return open_.emplace(key, Open{open_workload(arguments_of(recipe))}).first->second;
}

scenario::Scenario Workloads::load(const sweep::Recipe& recipe) {
  return open(recipe).file.load(recipe.options, settings_catalogue());
}

Workloads::Recorded Workloads::load(const sweep::Recipe& recipe, sweep::InputRecorder& recorder) {
  std::error_code ignored;
  if (recipe.workload == "-" || std::filesystem::is_other(recipe.workload, ignored)) {
    throw InputError({}, "a sweep cannot take its workload from a pipe; save it in a file");
  }
  Recorded recorded{load(recipe), recorder.take()};
  Open& workload = open(recipe);
  bool has_news = false;
  for (const auto& entry : recorded.inputs) has_news |= workload.seen.insert(entry.first).second;
  if (has_news) {
    // What a second load does not read, the workload holds, and any later point may use.
    load(recipe);
    const sweep::Inputs read_each_time = recorder.take();
    for (const auto& entry : recorded.inputs) {
      if (!read_each_time.contains(entry.first)) workload.held.insert(entry);
    }
  }
  recorded.inputs.insert(workload.held.begin(), workload.held.end());
  if (!recipe.program.empty()) note_program(recipe.program);
  recorded.inputs.merge(recorder.take());
  return recorded;
}

void Workloads::note_program(const std::vector<std::string>& command) {
  const auto program = find_program(command.front());
  if (!program) return;  // checking the point says so
  note_streamed_input(*program);
  if (!libraries_.contains(*program)) libraries_[*program] = libraries_of(*program);
  for (const std::string& library : libraries_[*program]) note_ingredient(library);
  // Mere ingredients, since the program may well write to one.
  for (const std::string& word : command) {
    for (const std::string& path : {word, word.substr(word.find('=') + 1)}) {
      if (file_exists(path)) note_ingredient(path);
    }
  }
}

}  // namespace uvasim::cli
