#include "tests/profile/profiled_run.hpp"

#include <algorithm>
#include <numeric>
#include <sstream>

#include "models/machine/simulation.hpp"
#include "tools/analysis/profile/profiler.hpp"
#include "tools/analysis/report/hints/hints.hpp"
#include "tools/analysis/report/json.hpp"

namespace uvasim::report {
namespace {

std::string json_of(const Result& result) {
  std::ostringstream out;
  write_json(out, result);
  return out.str();
}

template <class Items, class Test>
const auto& first_of(const Items& items, Test test) {
  const auto found = std::find_if(items.begin(), items.end(), test);
  REQUIRE(found != items.end());
  return *found;
}

template <class Items>
const auto& named(const Items& items, const std::string& name) {
  INFO(name);
  return first_of(items, [&](const auto& item) { return item.name == name; });
}

}  // namespace

ProfiledRun::ProfiledRun(const std::string& scenario, const std::vector<std::string>& settings,
                         bool functional, std::vector<driver::Observer*> others) {
  const scenario::Scenario loaded = scenario::load_scenario(
      SourceFile{UVASIM_SOURCE_DIR "/tests/models/case.yaml",
                 scenario + "\nmodules: [kernels.ptx]\nplatform: platform.yaml\n"},
      {.settings = settings}, settings_catalogue());
  const auto profiler = profile::make_profiler(profile::Detail::everything);
  const Result unwatched = simulate(loaded, {.functional = functional, .observers = others});
  others.push_back(profiler.get());
  result = simulate(loaded, {.functional = functional, .observers = others});
  profile = profiler->profile();
  REQUIRE(json_of(result) == json_of(unwatched));
}

Counter ProfiledRun::count(const std::string& statistic) const {
  return std::get<Counter>(named(result.stats, statistic).value);
}

const StepResult& ProfiledRun::step(const std::string& name) const {
  return named(result.steps, name);
}

std::vector<Span> ProfiledRun::spans(const std::string& group, const std::string& track) const {
  INFO(group << ", " << track);
  const auto is_it = [&](const Track& each) { return each.group == group && each.name == track; };
  std::vector<Span> all;
  for (const std::vector<Span>& lane : first_of(profile.timeline.tracks, is_it).lanes) {
    all.insert(all.end(), lane.begin(), lane.end());
  }
  return all;
}

double ProfiledRun::total(const std::string& series) const {
  const std::vector<double>& amounts = named(profile.timeline.series, series).amounts;
  return std::accumulate(amounts.begin(), amounts.end(), 0.0);
}

const BufferCost::Use& ProfiledRun::use(const std::string& buffer) const {
  return named(profile.buffers, buffer).use;
}

const LineCost& ProfiledRun::line(const std::string& start) const {
  return first_of(profile.kernels.at(0).lines,
                  [&](const LineCost& each) { return each.text.starts_with(start); });
}

std::vector<std::string> ProfiledRun::hint_titles() const {
  std::vector<std::string> titles;
  for (const Hint& hint : hints_for(result, profile)) titles.push_back(hint.title);
  return titles;
}

}  // namespace uvasim::report
