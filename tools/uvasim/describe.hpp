#pragma once

#include <span>
#include <string>

#include "sim/formats/scenario/scenario.hpp"
#include "tools/uvasim/command.hpp"

namespace uvasim::cli {

/// The platform's nodes as a tree, and then the links beside it.
std::string describe_topology(const scenario::Scenario& scenario);

/// Each of `settings` with its value, the values that it may take, and its meaning.
std::string describe_settings(const scenario::Platform& platform,
                              std::span<const ResolvedSetting> settings);

/// The values that a setting may take: "1 to 6", "strict, lazy".
std::string describe_range(const SettingInfo& setting);

/// The manual's page of every setting and statistic, in Markdown.
std::string reference_page();
/// uvasim(1), in roff.
std::string man_page(std::span<const Command> commands);

}  // namespace uvasim::cli
