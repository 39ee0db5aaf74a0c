#include "tools/uvasim/describe.hpp"

#include <fmt/format.h>

#include "models/machine/simulation.hpp"
#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::cli {
namespace {

using scenario::NodeIndex;
using scenario::NodeType;

/// The settings that sum a node or a link up, each with the words around its value.
constexpr std::array<std::pair<std::string_view, std::string_view>, 8> headline_settings{{
    {"link.gen", ", PCIe gen {}"},
    {"link.lanes", " x{}"},
    {"sms", ", {} SMs"},
    {"clock", ", {}"},
    {"memory.size", ", {} of memory"},
    {"mode", ", mode {}"},
    {"bandwidth", ", {}"},
    {"latency", ", {}"},
}};

std::string headline(const scenario::Scenario& scenario, const std::string& owner) {
  std::string text;
  for (const auto& [key, pattern] : headline_settings) {
    const std::string path = fmt::format("{}.{}", owner, key);
    for (const ResolvedSetting& setting : scenario.config) {
      const auto* amount = std::get_if<std::uint64_t>(&setting.value);
      if (setting.path != path || (amount != nullptr && *amount == 0)) continue;
      text += fmt::format(fmt::runtime(pattern), format_setting(setting.kind, setting.value));
    }
  }
  return text;
}

void add_subtree(report::Table& table, const scenario::Scenario& scenario, NodeIndex index,
                 const std::string& own_prefix, const std::string& child_prefix) {
  const scenario::Node& node = scenario.platform.nodes[index];
  table.add({own_prefix + node.name, node.kind + headline(scenario, node.name)});
  const std::vector<NodeIndex> children = node.type == NodeType::cpu
                                              ? scenario.platform.nodes_of(NodeType::root_complex)
                                              : scenario.platform.children_of(index);
  for (const NodeIndex child : children) {
    const bool last = child == children.back();
    add_subtree(table, scenario, child, child_prefix + (last ? "`- " : "|- "),
                child_prefix + (last ? "   " : "|  "));
  }
}

std::string describe_link(const scenario::Scenario& scenario, const scenario::DirectLink& link) {
  std::vector<std::string> ends;
  for (const NodeIndex end : link.between) ends.push_back(scenario.platform.nodes[end].name);
  return fmt::format("link between {}{}", list_of(ends), headline(scenario, link.name));
}

/// Null for a param or a node's parent, which no model declares.
const SettingInfo* declaration_of(const scenario::Platform& platform, std::string_view path) {
  const scenario::SettingsCatalogue& catalogue = settings_catalogue();
  const std::string_view owner = take_until(path, ".");
  const SettingsSchema* schema = catalogue.schema_for(owner);
  if (find_named(platform.links, owner) != nullptr) schema = &catalogue.link;
  if (const auto* node = find_named(platform.nodes, owner))
    schema = &catalogue.kind(node->kind).settings;
  return schema != nullptr ? find_setting(*schema, path) : nullptr;
}

std::string describe_bound(SettingKind kind, double bound) {
  if (kind == SettingKind::real) return format_setting(kind, bound);
  return format_setting(kind, bound < 0x1p64 ? static_cast<std::uint64_t>(bound) : UINT64_MAX);
}

}  // namespace

std::string describe_topology(const scenario::Scenario& scenario) {
  report::Table table({report::Table::Align::left, report::Table::Align::left});
  for (const NodeIndex cpu : scenario.platform.nodes_of(NodeType::cpu)) {
    add_subtree(table, scenario, cpu, "", "");
  }
  for (const scenario::DirectLink& link : scenario.platform.links) {
    table.add({link.name, describe_link(scenario, link)});
  }
  const std::string title = fmt::format("{}, design {}", scenario.platform.name, scenario.design);
  constexpr std::size_t room_for_deep_trees = 400;
  return fmt::format("{}\n{}\n{}", printable(title),
                     report::paragraph(scenario.platform.description),
                     table.text(room_for_deep_trees));
}

std::string describe_settings(const scenario::Platform& platform,
                              std::span<const ResolvedSetting> settings) {
  constexpr std::string_view indent = "    ";
  std::string text;
  for (const ResolvedSetting& setting : settings) {
    text += printable(setting.path + " = " + format_setting(setting.kind, setting.value));
    text += "\n";
    const SettingInfo* info = declaration_of(platform, setting.path);
    if (info == nullptr) continue;
    const std::string help = fmt::format("{} [{}]", info->meaning, describe_range(*info));
    for (const std::string& line : report::wrap(help, report::screen_width - indent.size())) {
      text.append(indent).append(line).append("\n");
    }
  }
  return text;
}

std::string describe_range(const SettingInfo& setting) {
  switch (setting.kind) {
    case SettingKind::flag: return "true, false";
    case SettingKind::choice: return fmt::format("{}", fmt::join(setting.choices, ", "));
    case SettingKind::time: return "a time";
    case SettingKind::latency: return "a time, or cycles";
    case SettingKind::frequency: return "a frequency";
    case SettingKind::bandwidth: return "bytes per second";
    case SettingKind::count:
    case SettingKind::size:
    case SettingKind::real: break;
  }
  return fmt::format("{} to {}{}", describe_bound(setting.kind, setting.range.min),
                     describe_bound(setting.kind, setting.range.max),
                     setting.range.powers_of_two ? ", a power of two" : "");
}

}  // namespace uvasim::cli
