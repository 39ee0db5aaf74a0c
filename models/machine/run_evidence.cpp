#include "models/machine/run_evidence.hpp"

#include <algorithm>

#include "sim/base/lookup.hpp"

namespace uvasim {

RunEvidence::RunEvidence(const scenario::Scenario& scenario, const Result& result,
                         const Statistics& statistics, bool had_managed)
    : is_functional(result.functional),
      had_managed_memory(had_managed),
      may_ask_gpus(scenario.program || !result.expected_faults.empty() || !scenario.traces.empty()),
      platform_(scenario.platform) {
  for (const std::string& name : statistics.ever_counted()) {
    counted_.insert(name);
    counted_.insert("*" + name.substr(name.find('.')));
  }
  for (const ResolvedSetting& setting : scenario.config) settings_[setting.path] = &setting;
  for (const scenario::Node& node : platform_.nodes) kinds_[node.name] = node.kind;
  for (const scenario::DirectLink& link : platform_.links) kinds_[link.name] = "link";
  kinds_["driver"] = "driver";
}

std::string RunEvidence::in_full(std::string_view name) const {
  return (name.starts_with('.') ? owner : "") + std::string(name);
}

bool RunEvidence::has_counted(const std::string& prefix) const {
  const auto next = counted_.lower_bound(prefix);
  return next != counted_.end() && next->starts_with(prefix);
}

bool RunEvidence::is_idle(std::initializer_list<std::string_view> prefixes) const {
  return std::ranges::none_of(
      prefixes, [this](std::string_view prefix) { return has_counted(in_full(prefix)); });
}

bool RunEvidence::is(std::string_view path, std::string_view value) const {
  std::string full = in_full(path);
  if (path.starts_with("iommu.")) {  // whatever its node is called
    const auto iommu = platform_.nodes_of(scenario::NodeType::iommu).front();
    full.replace(0, full.find('.'), platform_.nodes[iommu].name);
  }
  const auto found = settings_.find(full);
  return found != settings_.end() &&
         format_setting(found->second->kind, found->second->value) == value;
}

bool RunEvidence::is_idle_below(const char* prefix) const {
  for (const scenario::Node& node : platform_.nodes) {
    if (!has_counted(node.name + prefix)) continue;
    for (auto above = node.parent; above; above = platform_.nodes[*above].parent) {
      if (platform_.nodes[*above].name == owner) return false;
    }
  }
  return true;
}

bool RunEvidence::is_on_coherent_link() const {
  const auto is_owner = [this](auto node) { return platform_.nodes[node].name == owner; };
  return std::ranges::any_of(platform_.links, [&](const auto& link) {
    return std::ranges::any_of(link.between, is_owner) && is(link.name + ".coherent", "true");
  });
}

bool RunEvidence::joins_cpu() const {
  const auto cpu = platform_.nodes_of(scenario::NodeType::cpu).front();
  return std::ranges::any_of(platform_.links, [&](const auto& link) {
    return link.name == owner && is_among(cpu, link.between);
  });
}

}  // namespace uvasim
