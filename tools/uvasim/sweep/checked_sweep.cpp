#include "tools/uvasim/sweep/checked_sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "models/machine/simulation.hpp"
#include "sim/base/text.hpp"
#include "sim/formats/scenario/lifetime.hpp"
#include "sim/formats/scenario/traces.hpp"
#include "tools/analysis/sweep/store/fingerprint.hpp"
#include "tools/analysis/sweep/table_builder.hpp"
#include "tools/uvasim/progress_line.hpp"
#include "tools/uvasim/sweep/overridden_axes.hpp"
#include "tools/uvasim/sweep/point_draft.hpp"

namespace uvasim::cli {
namespace {

/// The first setting that `path` stands for and that no later axis overrides.
const ResolvedSetting* resolve(const scenario::Scenario& scenario, const std::string& path,
                               std::span<const sweep::Setting> later = {}) {
  return first_that(scenario.config, [&](const ResolvedSetting& setting) {
    const auto overrides = [&](const auto& it) { return stands_for(it.path.text, setting.path); };
    return stands_for(path, setting.path) && std::ranges::none_of(later, overrides);
  });
}

sweep::Table::Value as_written(const std::string& text) {
  const auto number = to_number<double>(text);
  return {text, number && std::isfinite(*number) ? number : std::nullopt};
}

/// Settings count by what they come to, so that "4K" finds the point that was run as "4096".
std::string id_of(const PointDraft& draft, const sweep::Recipe& recipe,
                  const Workloads::Recorded& loaded) {
  namespace fs = std::filesystem;
  const scenario::Scenario& scenario = loaded.scenario;
  const fs::path main_file = recipe.program.empty() ? recipe.workload : recipe.program.front();
  const fs::path base = fs::absolute(main_file).lexically_normal().parent_path();

  std::vector<std::string> parts{recipe.simulator,
                                 main_file.filename(),
                                 scenario.platform.name,
                                 scenario.design,
                                 recipe.functional ? "functional" : "timed",
                                 std::string(name_of(scenario.lifetime)),
                                 sweep::identity_of(loaded.inputs, base)};
  if (!recipe.program.empty()) {
    parts.insert(parts.end(), recipe.program.begin() + 1, recipe.program.end());
  }
  for (const ResolvedSetting& setting : scenario.config) {
    parts.push_back(fmt::format("{}={} {}", setting.path, static_cast<int>(setting.kind),
                                format_setting(setting.kind, setting.value)));
  }
  for (const sweep::Setting& it : draft.settings) {
    if (resolve(scenario, it.path.text) == nullptr) {
      parts.push_back(it.path.text + "=" + it.value.text);
    }
  }
  return sweep::fingerprint(fmt::format("{}", fmt::join(parts, std::string_view("\0", 1))));
}

/// Of a trace. With the platform, since a trace may name its devices.
using Selection = std::tuple<std::string, trace::Format, std::uint64_t,
                             std::optional<std::uint64_t>, std::string>;

/// Reads each selection through once, however many points replay it.
void verify_new_traces(const scenario::Scenario& loaded, std::set<Selection>& verified) {
  std::vector<scenario::Trace> unread;
  for (const scenario::Trace& step : loaded.traces) {
    const Selection selection{step.source->name(), step.format, step.skip, step.limit,
                              loaded.platform.name};
    if (verified.insert(selection).second) unread.push_back(step);
  }
  if (!unread.empty()) scenario::verify_traces({.platform = loaded.platform, .traces = unread});
}

Workloads::Recorded load_and_check(const PointDraft& draft, const sweep::Recipe& recipe,
                                   Workloads& workloads, sweep::InputRecorder& recorder,
                                   std::set<Selection>& verified) {
  try {
    Workloads::Recorded loaded = workloads.load(recipe, recorder);
    check(loaded.scenario);
    loaded.inputs.merge(recorder.take());
    verify_new_traces(loaded.scenario, verified);
    recorder.take();  // a point's identity must not depend on whether it was the first
    return loaded;
  } catch (const InputError& error) {
    throw draft.explain(error);
  }
}

}  // namespace

CheckedSweep::CheckedSweep(const SweepRequest& request, Workloads& workloads) : name(request.name) {
  for (const sweep::Axis& axis : request.plan.axes) axes.push_back({axis.path.text});
  const std::vector<sweep::Choices> chosen = request.plan.points();
  const std::string directory = std::filesystem::current_path();

  sweep::InputRecorder recorder;
  for (const std::string& path : request.other_inputs) note_streamed_input(path);
  const sweep::Inputs other_inputs = recorder.take();
  ProgressLine line;
  std::set<Selection> verified;
  for (const sweep::Choices& choices : chosen) {
    line.show(fmt::format("checking point {} of {}", points.size() + 1, chosen.size()));
    const PointDraft draft(request, choices);
    Point point{.recipe = draft.recipe()};
    Workloads::Recorded loaded = load_and_check(draft, point.recipe, workloads, recorder, verified);
    refuse_overridden(request, draft, loaded.scenario);
    for (const auto& [path, input] : other_inputs) loaded.inputs[path] = input;
    for (const auto& entry : loaded.inputs) input_paths.insert(entry.first);

    point.recipe.directory = directory;
    point.recipe.simulator = sweep::simulator_fingerprint();
    point.recipe.inputs = recorder.list(loaded.inputs);
    point.recipe.id = id_of(draft, point.recipe, loaded);
    for (std::size_t axis = 0; axis < axes.size(); ++axis) {
      const std::string& written = draft.varied[axis].value.text;
      const ResolvedSetting* setting =
          resolve(loaded.scenario, axes[axis].path, std::span(draft.varied).subspan(axis + 1));
      point.values.push_back(setting != nullptr
                                 ? sweep::table_value(written, *setting, axes[axis].unit)
                                 : as_written(written));
    }
    points.push_back(std::move(point));
    if (!request.name.empty()) continue;
    name = points.size() == 1 || name == loaded.scenario.name ? loaded.scenario.name : "Workloads";
  }
  input_files = std::move(recorder.files());
}

sweep::Table CheckedSweep::table_in(const sweep::Folder& folder) const {
  sweep::TableBuilder builder(name, axes);
  for (const Point& point : points) {
    if (const auto result = folder.read_point(point.recipe.id)) {
      builder.add(point.values, *result, sweep::Folder::point_file(point.recipe.id));
    }
  }
  return std::move(builder).finish();
}

}  // namespace uvasim::cli
