#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <map>
#include <memory>

#include "models/machine/simulation.hpp"
#include "sim/formats/scenario/presets.hpp"
#include "tools/uvasim/describe.hpp"

namespace uvasim::cli {
namespace {

constexpr std::string_view introduction = R"(# Settings and statistics

`uvasim show --reference` writes this page from the declarations in the models.

A setting's path is its node's or link's name and its key, as in `--set gpu0.link.gen=4`. The
defaults below hold where no preset gives a value; `uvasim show --platform NAME` gives the values in
force.
)";

std::string markdown_cell(std::string_view text) {
  return boost::replace_all_copy(std::string(text), "|", "\\|");
}

std::string settings_table(std::string_view heading, const SettingsSchema& schema) {
  std::string text =
      fmt::format("\n## {}\n\n| key | default | values | meaning |\n|---|---|---|---|\n", heading);
  for (const SettingInfo& setting : schema) {
    text += fmt::format("| `{}` | {} | {} | {} |\n", setting.path,
                        format_setting(setting.kind, setting.default_value),
                        describe_range(setting), markdown_cell(setting.meaning));
  }
  return text;
}

/// "gpu1.l2_tlb.hits" becomes "<gpu>.l2_tlb.hits".
std::string with_types_for_names(const std::string& path, const scenario::Platform& platform) {
  std::string dotted = "." + path + ".";
  const auto replace = [&](const std::string& name, std::string_view type) {
    const std::size_t place = dotted.find("." + name + ".");
    if (place != std::string::npos)
      dotted.replace(place + 1, name.size(), fmt::format("<{}>", type));
  };
  for (const scenario::Node& node : platform.nodes) replace(node.name, node.kind);
  for (const scenario::DirectLink& link : platform.links) replace(link.name, "link");
  return dotted.substr(1, dotted.size() - 2);
}

/// Models register their statistics as they are built, so this runs each platform with no work.
std::string statistics_table() {
  std::vector<scenario::LoadOptions> machines;
  for (const scenario::Preset& preset : scenario::presets(scenario::PresetKind::platform)) {
    machines.push_back({.platform = preset.name});
  }
  machines.emplace_back().platform_text = std::make_shared<SourceFile>(SourceFile{
      "external", "{extends: classroom, nodes: {slot0: {type: external, parent: switch0}}}"});

  std::map<std::string, std::string> meanings;
  for (const scenario::LoadOptions& options : machines) {
    const scenario::Scenario machine = scenario::load_machine(options, settings_catalogue());
    for (const Statistic& statistic : simulate(machine).stats) {
      meanings.emplace(with_types_for_names(statistic.name, machine.platform), statistic.meaning);
    }
  }
  std::string text =
      "\n## Statistics\n\n`<gpu>` stands for the name of a node of that type, and `<link>` "
      "for that of an entry of `links`.\n\n"
      "| name | meaning |\n|---|---|\n";
  for (const auto& [name, meaning] : meanings) {
    text += fmt::format("| `{}` | {} |\n", name, markdown_cell(meaning));
  }
  return text;
}

}  // namespace

std::string reference_page() {
  const scenario::SettingsCatalogue& catalogue = settings_catalogue();
  std::string text(introduction);
  for (const NodeKind& kind : catalogue.nodes) {
    text += settings_table(fmt::format("A node of type `{}`", kind.name), kind.settings);
  }
  return text + settings_table("An entry of `links`", catalogue.link) +
         settings_table("`driver`", catalogue.driver) + settings_table("`sim`", catalogue.sim) +
         statistics_table();
}

}  // namespace uvasim::cli
