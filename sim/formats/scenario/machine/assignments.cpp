#include "sim/formats/scenario/machine/assignments.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <set>

#include "sim/base/lookup.hpp"
#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::scenario {
namespace {

void flatten_entry(Assignments& assignments, const Yaml::Entry& entry, const std::string& prefix) {
  constexpr std::size_t longest_path = 256;
  constexpr std::size_t most_assignments = 500'000;
  std::string path = prefix + entry.key->text();
  if (path.size() > longest_path) {
    entry.key->fail("a setting's path may have up to {} characters", longest_path);
  }
  if (assignments.size() == most_assignments) {
    entry.key->fail("a platform may have up to {} settings", most_assignments);
  }
  if (!entry.value->is_mapping()) {
    assignments.push_back({std::move(path), entry.key, entry.value});
    return;
  }
  path += '.';
  for (const Yaml::Entry& inner : entry.value->entries()) flatten_entry(assignments, inner, path);
}

/// A bound of a setting's range, in the setting's own unit.
std::string format_bound(SettingKind kind, double bound) {
  switch (kind) {
    case SettingKind::frequency: return format_frequency({bound});
    case SettingKind::bandwidth: return format_bandwidth({bound});
    case SettingKind::size:
      return format_setting(kind, static_cast<std::uint64_t>(std::min(bound, 0x1p63)));
    default: return fmt::format("{}", bound);
  }
}

double within_range(double amount, const Yaml& value, const SettingInfo& setting) {
  const Range& range = setting.range;
  if (!(amount >= range.min && amount <= range.max)) {
    value.fail("'{}' is not between {} and {}", value.text(), format_bound(setting.kind, range.min),
               format_bound(setting.kind, range.max));
  }
  return amount;
}

std::uint64_t read_whole_setting(const Yaml& value, const SettingInfo& setting,
                                 const Params& params) {
  within_range(read_real(value, params), value, setting);
  const std::uint64_t whole = read_unsigned(value, params);
  if (setting.range.powers_of_two && whole != 0 && !std::has_single_bit(whole)) {
    value.fail("'{}' is not a power of two", value.text());
  }
  return whole;
}

SettingValue read_by_kind(const Yaml& value, const SettingInfo& setting, const Params& params) {
  switch (setting.kind) {
    case SettingKind::flag: return read_flag(value);
    case SettingKind::count:
    case SettingKind::size: return read_whole_setting(value, setting, params);
    case SettingKind::real: return within_range(read_real(value, params), value, setting);
    case SettingKind::time: return read_time(value, params);
    case SettingKind::latency: return read_latency(value, params);
    case SettingKind::frequency:
      return Frequency{within_range(read_frequency(value, params).hertz, value, setting)};
    case SettingKind::bandwidth:
      return Bandwidth{
          within_range(read_bandwidth(value, params).bytes_per_second, value, setting)};
    case SettingKind::choice: break;
  }
  if (setting.choices.size() == 1 && value.text() != setting.choices.front()) {
    value.fail("unknown value '{}'; this program has only '{}'. {}", value.text(),
               setting.choices.front(), setting.meaning);
  }
  const std::vector<std::string_view> choices(setting.choices.begin(), setting.choices.end());
  return setting.choices[read_choice(value, "value", choices)];
}

}  // namespace

void append_assignments(Assignments& assignments, const Yaml& mapping, const std::string& prefix,
                        std::initializer_list<std::string_view> reserved) {
  const std::size_t first = assignments.size();
  for (const Yaml::Entry& entry : mapping.entries()) {
    if (!is_among(entry.key->text(), reserved)) flatten_entry(assignments, entry, prefix);
  }
  std::set<std::string_view> paths;
  for (const Assignment& assignment : std::span(assignments).subspan(first)) {
    if (!paths.insert(assignment.path).second) {
      assignment.key->fail("the key '{}' is repeated", assignment.path);
    }
  }
}

Assignment read_set_option(const std::string& argument, Documents& documents) {
  YamlDocument& document = documents.argument("--set", argument);
  const std::size_t equals = argument.find('=');
  const Yaml& key = document.scalar(0, equals);
  if (equals == std::string::npos || key.is_null()) {
    key.fail("expected PATH=VALUE, such as gpu0.link.gen=4");
  }
  return {key.text(), &key, &document.scalar(equals + 1)};
}

SettingValue read_setting_value(const Yaml& value, const SettingInfo& setting,
                                const std::string& path, const Params& params) {
  try {
    return read_by_kind(value, setting, params);
  } catch (const InputError& error) {
    throw InputError(error.where(), "{}: {}", path, error.message());
  }
}

void require_known_version(const Yaml& mapping, std::string_view format) {
  const Yaml* version = mapping.find("version");
  if (version == nullptr || version->text() == "1") return;
  version->fail("this is version {} of the {} format, and only version 1 is known", version->text(),
                format);
}

std::vector<const Yaml*> follow_extends(const Yaml& reference, PresetKind kind,
                                        Documents& documents) {
  // A circle through differently spelled paths shows only as a chain that does not end.
  constexpr std::size_t longest_chain = 32;
  std::vector<const Yaml*> chain;
  for (const Yaml* next = &reference; next != nullptr; next = chain.front()->find("extends")) {
    const Yaml* mapping = &documents.follow(*next, kind);
    require_known_version(*mapping, name_of(kind));
    if (is_among(mapping, chain) || chain.size() == longest_chain) {
      next->fail("'extends' goes round in a circle, or through more than {} files", longest_chain);
    }
    chain.insert(chain.begin(), mapping);
  }
  return chain;
}

}  // namespace uvasim::scenario
