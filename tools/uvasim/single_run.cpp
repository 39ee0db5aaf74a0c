#include "tools/uvasim/single_run.hpp"

#include <chrono>
#include <iostream>

#include "sim/host/interruption.hpp"
#include "tools/analysis/report/host_use.hpp"
#include "tools/analysis/report/json.hpp"
#include "tools/analysis/report/summary.hpp"
#include "tools/analysis/report/terminal_text.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/long_run_advice.hpp"
#include "tools/uvasim/progress_line.hpp"
#include "tools/uvasim/saved_buffers.hpp"

namespace uvasim::cli {
namespace {

auto& add_on_kinds() {
  static std::vector<std::pair<std::vector<Option>, AddOnRegistration::Make>> kinds;
  return kinds;
}

/// One that is interrupted prints what it has, and writes no file.
Result simulate_with_progress(const scenario::Scenario& scenario, RunOptions options) {
  const InterruptionGuard guard;
  const auto start = std::chrono::steady_clock::now();
  ProgressLine line;
  LongRunAdvice advice;
  options.on_progress = [&](const Progress& progress) {
    if (const auto text = advice.consider(progress, std::chrono::steady_clock::now() - start)) {
      line.wipe();
      std::cerr << report::paragraph("uvasim: " + *text);
    }
    line.show(describe(progress));
  };
  options.before_program_turn = [&] { line.wipe(); };
  Result result = simulate(scenario, options);
  line.wipe();
  if (is_interrupted() && (result.functional || result.time > Time::zero()))
    std::cerr << report::format_summary(result) << report::format_problems(result);
  return result;
}

}  // namespace

AddOnRegistration::AddOnRegistration(std::vector<Option> options, Make make) {
  add_on_kinds().emplace_back(std::move(options), make);
}

std::vector<Option> single_run_options() {
  std::vector<Option> options{platform_option,   design_option,   set_option,    json_option,
                              functional_option, lifetime_option, threads_option};
  for (const auto& [own, make] : add_on_kinds()) {
    options.insert(options.end(), own.begin(), own.end());
  }
  return options;
}

Result run_and_report(const Arguments& arguments) {
  const auto start = std::chrono::steady_clock::now();
  SavedBuffers saved(arguments);
  const Outputs outputs(saved.arguments());
  const scenario::Scenario scenario = load(arguments);

  saved.check(scenario);
  RunOptions options{.functional = arguments.has(functional_option),
                     .threads = threads_for(arguments)};
  options.contents = &saved.contents;
  options.lends_standard_output = !outputs.takes_standard_output();
  std::vector<AddOn> add_ons;
  for (const auto& [own, make] : add_on_kinds()) {
    const AddOn& add_on = add_ons.emplace_back(make(arguments));
    if (add_on.observer) options.observers.push_back(add_on.observer.get());
  }
  Result result = simulate_with_progress(scenario, std::move(options));
  result.host = report::host_use_since(start);

  const std::string summary = report::format_summary(result);
  std::vector<Output> files{
      {json_option, [&](std::ostream& out) { report::write_json(out, result); }}};
  for (const AddOn& add_on : add_ons) {
    if (!add_on.outputs) continue;
    for (Output& output : add_on.outputs(result)) files.push_back(std::move(output));
  }
  saved.add_outputs(files);
  const bool prints_summary = arguments.program.empty();
  const auto tell_the_rest = [&] {
    std::cerr << (prints_summary ? "" : summary) << report::format_problems(result);
  };
  try {
    outputs.write(prints_summary ? summary : "", files);
  } catch (const InputError&) {
    tell_the_rest();
    throw;
  }
  tell_the_rest();
  for (const AddOn& add_on : add_ons) {
    if (add_on.finish) add_on.finish(result);
  }
  if (result.status != Status::fault) saved.require_all();
  return result;
}

ExitStatus exit_status_of(const Result& result) {
  if (result.status == Status::fault || !result.findings.empty()) return ExitStatus::fault;
  return result.status == Status::mismatch ? ExitStatus::mismatch : ExitStatus::done;
}

}  // namespace uvasim::cli
