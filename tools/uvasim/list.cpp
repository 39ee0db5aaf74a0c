#include <fmt/format.h>

#include "sim/base/text.hpp"
#include "tools/uvasim/common.hpp"
#include "tools/uvasim/preset_groups.hpp"

namespace uvasim::cli {
namespace {

std::string preset_lines(scenario::PresetKind kind, std::string_view indent) {
  const std::vector<scenario::Preset> presets = scenario::presets(kind);
  std::size_t name_width = 0;
  for (const auto& preset : presets) name_width = std::max(name_width, preset.name.size());

  std::string text;
  for (const auto& preset : presets) {
    text += fmt::format("{}{:<{}}  {}\n", indent, preset.name, name_width,
                        printable(preset.description));
  }
  return text;
}

const PresetGroup& find_group(const Word& word) {
  if (const PresetGroup* group = find_named(preset_groups, word.text)) return *group;
  const std::vector<std::string> names = names_of(preset_groups);
  const std::string hint = did_you_mean(word.text, names);
  word.fail("cannot list '{}'{}", word.text,
            hint.empty() ? fmt::format("; try {}", fmt::join(names, ", ")) : hint);
}

Suggestions suggest_groups(const Arguments& /*earlier*/, const std::string& /*typed*/) {
  return as_suggestions(names_of(preset_groups));
}

ExitStatus list_presets(const Arguments& arguments) {
  if (!arguments.operands.empty()) {
    print(preset_lines(find_group(arguments.operands.front()).kind, ""));
    return ExitStatus::done;
  }
  std::vector<std::string> sections;
  for (const PresetGroup& group : preset_groups) {
    sections.push_back(fmt::format("{}\n{}", group.heading, preset_lines(group.kind, "  ")));
  }
  print(fmt::format("{}", fmt::join(sections, "\n")));
  return ExitStatus::done;
}

const CommandRegistration list_registration(
    Purpose::look_up, {"list",
                       "List what is built in",
                       {{"KIND", "workloads, studies, platforms, designs or parts; otherwise all",
                         false, PathUse::none, suggest_groups}},
                       {},
                       list_presets});

}  // namespace
}  // namespace uvasim::cli
