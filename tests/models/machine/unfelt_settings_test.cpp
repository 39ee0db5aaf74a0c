#include <algorithm>
#include <sstream>

#include "models/machine/simulation.hpp"
#include "tests/models/bench.hpp"
#include "tools/analysis/report/json.hpp"

namespace uvasim::testing {
namespace {

const std::string adding = R"(
params: {blocks: 4, spare: 1}
buffers: {in: {size: 64 KiB, fill: 1}, out: {size: 64 KiB}}
steps: [launch: {kernel: add_one, grid: blocks, block: 256, args: [in, out]}, host: {read: out}]
)";

/// Those of `settings` that the run names. It may name more, which the platform's file gives.
Names named_of(const std::string& text, const Settings& settings, Mode mode = Mode::timed) {
  const Outcome outcome = run(text, settings, mode);
  Names named;
  for (const std::string& setting : settings) {
    const std::string path = setting.substr(0, setting.find('='));
    if (std::ranges::count(outcome.unfelt, path, &UnfeltSetting::path) == 0) continue;
    CHECK_THAT(outcome.notes.back(), Contains(path));
    named.push_back(path);
  }
  return named;
}

/// Values other than `setting`'s, of which the first that is allowed will do.
Names others_than(const ResolvedSetting& setting) {
  const std::string value = format_setting(setting.kind, setting.value);
  switch (setting.kind) {
    case SettingKind::flag: return {value == "true" ? "false" : "true"};
    case SettingKind::time: return {"3 * " + value + " + 7 ns"};
    case SettingKind::latency: return {"3 * " + value + " + 7 ns", "3 * " + value + " + 7 cycles"};
    case SettingKind::choice: break;
    default:
      if (value.starts_with('0')) return {"1", "64K"};
      return {value + " / 4", value + " * 2", value + " / 2", value + " + 1", "64K"};
  }
  const scenario::SettingsCatalogue& catalogue = settings_catalogue();
  std::vector<SettingInfo> all = catalogue.driver;
  for (const auto& entry : catalogue.nodes) {
    all.insert(all.end(), entry.settings.begin(), entry.settings.end());
  }
  const auto info =
      std::ranges::find(all, setting.path.substr(setting.path.find('.') + 1), &SettingInfo::path);
  Names choices = info->choices;
  std::erase(choices, value);
  return choices;
}

/// All of a result but its settings.
std::string outcome_of(Result result) {
  result.config.clear();
  result.notes.clear();
  result.unfelt.clear();
  for (LinkUse& link : result.links) link.description.clear();
  std::ostringstream text;
  report::write_json(text, result);
  return text.str();
}

/// Gives every setting, and then changes all that the run names.
void change_what_is_unfelt(const std::string& text, const Settings& settings, Mode mode) {
  scenario::Scenario scenario = load(text, settings);
  scenario.platform.by_user.clear();
  for (const ResolvedSetting& each : scenario.config) {
    if (!each.path.ends_with(".parent"))
      scenario.platform.by_user.push_back({each.path, {each.path}});
  }
  const Result before = simulate(scenario, {.functional = mode == Mode::functional});
  REQUIRE(before.faults.empty());
  REQUIRE(before.unfelt.size() > 50);

  // Each is tried on a machine with nothing to load, beside the changes to its own node.
  const std::string machine =
      text.starts_with("platform:") ? text.substr(0, text.find('\n')) : std::string();
  std::map<std::string, Settings> changes;
  for (const UnfeltSetting& unfelt : before.unfelt) {
    const auto setting = std::ranges::find(scenario.config, unfelt.path, &ResolvedSetting::path);
    Settings& own = changes[unfelt.path.substr(0, unfelt.path.find('.'))];
    for (const std::string& value : others_than(*setting)) {
      own.push_back(unfelt.path + "=" + value);
      try {
        check(load(machine, settings + own));
        break;
      } catch (const InputError&) {
        own.pop_back();
      }
    }
  }
  Settings all = settings;
  for (const auto& entry : changes) all = all + entry.second;
  REQUIRE(all.size() > before.unfelt.size() * 9 / 10);
  if (outcome_of(attempt(text, all, mode)) == outcome_of(before)) return;

  Settings felt = all;  // as few as still make a difference
  for (std::size_t index = felt.size(); index-- > settings.size();) {
    Settings fewer = felt;
    fewer.erase(fewer.begin() + static_cast<std::ptrdiff_t>(index));
    if (outcome_of(attempt(text, fewer, mode)) != outcome_of(before)) felt = fewer;
  }
  CAPTURE(text, settings, mode, felt);
  FAIL_CHECK("the run feels what it says that it cannot");
}

}  // namespace

TEST_CASE("A run names the settings that it was given and cannot feel") {
  const Settings unused{
      "gpu1.link.gen=1",        "gpu1.sms=2",     "fpga0.dma.channels=1", "driver.prefetcher=none",
      "driver.flush.entries=3", "params.spare=2", "gpu0.atc.entries=8",   "f*.link.lanes=1"};
  CHECK(named_of(adding, unused).size() == unused.size());
  CHECK(named_of(adding, {"gpu0.link.gen=1", "gpu*.sms=2", "iommu.walkers=1", "params.blocks=2",
                          "gpu0.sm.fp32.latency=9cycles"})
            .empty());

  CHECK(named_of(adding, {"iommu.mode=passthrough", "iommu.walkers=1"}) == Names{"iommu.walkers"});
  CHECK(named_of(adding + "design: managed", {"driver.prefetcher=none"}).empty());
  CHECK(named_of(adding, {"gpu0.sm.fp32.latency=9cycles"}, Mode::functional).size() == 1);
}

TEST_CASE("A preset's settings are not the user's, and a warm-up feels settings too") {
  CHECK(run("platform: eight-gpu-nvlink\n" + adding).notes.empty());
  CHECK(named_of(R"(
buffers: {a: {size: 4 KiB, memory: pinned}}
steps: [dma: {device: fpga0, read: a}, sync, reset_stats])",
                 {"fpga0.link.gen=1"})
            .empty());
}

TEST_CASE("Changing every setting that a run cannot feel leaves its result as it is") {
  const std::string moving = R"(
buffers:
  h: {size: 64 KiB, memory: pinned, fill: 1}
  a: {size: 64 KiB, memory: gpu0}
  b: {size: 64 KiB, memory: gpu1}
  f: {size: 64 KiB, memory: fpga0}
steps: )";
  const std::string coherent = "platform: coherent-superchip\n";
  const auto [text, settings] = GENERATE_COPY(table<std::string, Settings>({
      {adding, {}},
      {adding, {"iommu.mode=disabled"}},
      {adding + "design: zero-copy", {"iommu.mode=passthrough"}},
      {adding + "design: managed", {"driver.thrashing.enabled=false"}},
      {adding + "design: managed-prefetch", {"iommu.mode=nested"}},
      {adding + "design: svm", {}},
      {coherent + adding + "design: svm", {}},
      {moving + "[copy: {from: h, to: f}, dma: {device: fpga0, read: h}, free: {buffer: h}]",
       {"iommu.invalidation=lazy"}},
      {moving + "[peer: {to: gpu1}, copy: {from: a, to: b}]", {"iommu.mode=disabled"}},
      {moving + "[host: {read: h}, memset: {buffer: a}]", {}},
  }));
  change_what_is_unfelt(text, settings, Mode::timed);
  if (text.ends_with("managed")) change_what_is_unfelt(text, settings, Mode::functional);
}

}  // namespace uvasim::testing
