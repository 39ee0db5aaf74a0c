#pragma once

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "sim/base/settings.hpp"
#include "sim/formats/scenario/input/documents.hpp"
#include "sim/formats/scenario/input/params.hpp"

namespace uvasim::scenario {

/// A value for a path, neither of them checked yet.
struct Assignment {
  std::string path;
  const Yaml* key = nullptr;
  const Yaml* value = nullptr;
  bool is_of_design = false;  // then a wildcard may match nothing, since it must suit any platform
  Params::Indices indices;    // of its node's or its link's `for`
};

using Assignments = std::vector<Assignment>;

/// Appends a mapping's values, with their nested keys joined by dots after `prefix`. The
/// `reserved` keys of the outermost mapping are not settings, and are left out.
void append_assignments(Assignments& assignments, const Yaml& mapping,
                        const std::string& prefix = {},
                        std::initializer_list<std::string_view> reserved = {});

/// From the command line's "PATH=VALUE".
Assignment read_set_option(const std::string& argument, Documents& documents);

/// Checks a value against what the setting allows. `path` is in full, for messages.
SettingValue read_setting_value(const Yaml& value, const SettingInfo& setting,
                                const std::string& path, const Params& params);

/// Refuses a file whose `version` is not 1. `format` is what it describes, such as "platform".
void require_known_version(const Yaml& mapping, std::string_view format);

/// A mapping and those that it `extends`, the furthest first.
std::vector<const Yaml*> follow_extends(const Yaml& reference, PresetKind kind,
                                        Documents& documents);

}  // namespace uvasim::scenario
