#include "tools/uvasim/sensitivity/reliefs.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "models/machine/simulation.hpp"
#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"
#include "sim/host/files.hpp"

namespace uvasim::cli {
namespace {

/// The hardware, and the driver.
void for_each_owner(const scenario::Platform& platform, const auto& visit) {
  const scenario::SettingsCatalogue& catalogue = settings_catalogue();
  for (const scenario::Node& node : platform.nodes)
    visit(node.settings, catalogue.kind(node.kind).settings);
  for (const scenario::DirectLink& link : platform.links) visit(link.settings, catalogue.link);
  visit(platform.driver, catalogue.driver);
}

/// What a preset's comment says, on the value's line or on that of a mapping around it.
std::string basis_of(const GivenSetting* given) {
  if (given == nullptr) return "assumed";
  if (!given->where.file->name.starts_with(builtin_prefix)) return "given";
  std::vector<std::string_view> lines;
  for (std::string_view text = given->where.file->text; lines.size() < given->where.line;)
    lines.push_back(take_until(text, "\n"));
  for (std::size_t indent = std::string_view::npos; !lines.empty(); lines.pop_back()) {
    std::string_view line = lines.back();
    if (line.find_first_not_of(' ') >= indent || trimmed(line).starts_with('#')) continue;
    indent = line.find_first_not_of(' ');
    take_until(line, "#");
    for (const char* word : {"assumed", "fitted", "measured", "published"}) {
      if (contains(line, word)) return word;
    }
  }
  return "assumed";
}

/// `factor` times as much of what is good. Nothing if that changes nothing.
std::optional<SettingValue> scaled(const SettingInfo& setting, const SettingValue& value,
                                   double factor) {
  const auto within = [&](double amount) {
    return std::clamp(amount, setting.range.min, setting.range.max);
  };
  const auto shorter = [&](Time time) { return from_nanoseconds(to_nanoseconds(time) / factor); };
  SettingValue changed = value;
  if (auto* whole = std::get_if<std::uint64_t>(&changed); whole != nullptr && *whole > 0) {
    constexpr double few = 8;  // such as generations or levels
    const auto amount = static_cast<double>(*whole);
    const bool is_step = setting.range.max <= few && !setting.range.powers_of_two;
    *whole = static_cast<std::uint64_t>(
        within(is_step ? amount + (factor > 1 ? 1 : -1) : std::ceil(amount * factor)));
  }
  if (auto* real = std::get_if<double>(&changed)) *real = within(*real * factor);
  if (auto* time = std::get_if<Time>(&changed)) *time = shorter(*time);
  if (auto* clock = std::get_if<Frequency>(&changed)) clock->hertz *= factor;
  if (auto* rate = std::get_if<Bandwidth>(&changed)) rate->bytes_per_second *= factor;
  if (auto* latency = std::get_if<Latency>(&changed)) {
    const BaseAmount amount = in_base_units({"", setting.kind, value});
    *latency = amount.unit == "cycles" ? Latency::of_cycles(*amount.number / factor)
                                       : Latency::of(shorter(from_nanoseconds(*amount.number)));
  }
  if (format_setting(setting.kind, changed) == format_setting(setting.kind, value))
    return std::nullopt;
  return changed;
}

// Some values must be multiples of others, or sizes of pages.
std::vector<std::string> steps_from(const SettingInfo& setting, const SettingValue& value,
                                    bool relieves) {
  std::vector<std::string> texts;
  for (const double factor : {2, 4, 32, 512}) {
    if (const auto changed = scaled(setting, value, relieves ? factor : 1 / factor))
      texts.push_back(format_setting(setting.kind, *changed));
  }
  return texts;
}

Relief relief_of(const SettingInfo& setting, const GivenSettings& owner) {
  const GivenSetting* given = find_in(owner.values, setting.path);
  const SettingValue& value = given != nullptr ? given->value : setting.default_value;
  Relief relief{owner.owner + "." + setting.path, format_setting(setting.kind, value),
                basis_of(given)};
  if (const bool* flag = std::get_if<bool>(&value)) relief.trials = {{*flag ? "false" : "true"}};
  for (const std::string& choice : setting.choices) {
    if (choice != relief.value) relief.trials.push_back({choice});
  }
  if (relief.trials.empty()) {
    relief.trials = {steps_from(setting, value, true)};
    relief.burdens = steps_from(setting, value, false);
  }
  return relief;
}

/// "gpu*.sms" for "gpu3.sms".
std::string pattern_of(const std::string& path) {
  const std::size_t dot = path.find('.');
  return path.substr(0, path.find_last_not_of("0123456789", dot - 1) + 1) + "*" + path.substr(dot);
}

}  // namespace

void ask_what_is_felt(scenario::Scenario& scenario) {
  std::vector<scenario::UserSetting>& asked = scenario.platform.by_user = {};
  for_each_owner(scenario.platform, [&](const GivenSettings& owner, const SettingsSchema& schema) {
    for (const SettingInfo& setting : schema) {
      const std::string path = owner.owner + "." + setting.path;
      asked.push_back({path, {path}});
    }
  });
}

std::vector<Relief> reliefs_for(const scenario::Scenario& scenario,
                                std::span<const UnfeltSetting> unfelt) {
  std::set<std::string> passed_over;
  for (const UnfeltSetting& setting : unfelt) passed_over.insert(setting.path);
  // These would make another design.
  for (const char* key : {"address_space", "share_page_tables", "default_memory", "mirror_memory",
                          "pageable_migration", "prefetch_on_launch"})
    passed_over.insert(std::string("driver.") + key);
  std::map<std::string, std::vector<Relief>> alike;
  for_each_owner(scenario.platform, [&](const GivenSettings& owner, const SettingsSchema& schema) {
    for (const SettingInfo& setting : schema) {
      if (setting.path.ends_with("miss_curve")) continue;
      Relief relief = relief_of(setting, owner);
      alike[pattern_of(relief.path)].push_back(std::move(relief));
    }
  });
  std::vector<Relief> reliefs;
  for (auto& [pattern, all] : alike) {
    const bool are_one = all.size() > 1 && std::ranges::count(all, all.front().value,
                                                              &Relief::value) == std::ssize(all);
    std::erase_if(all, [&](const Relief& each) { return passed_over.contains(each.path); });
    if (are_one && all.size() > 1) {
      all.resize(1);
      all.front().path = pattern;
    }
    reliefs.insert(reliefs.end(), all.begin(), all.end());
  }
  return reliefs;
}

}  // namespace uvasim::cli
