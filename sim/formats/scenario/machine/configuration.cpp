#include "sim/formats/scenario/machine/configuration.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"
#include "sim/formats/scenario/machine/followers.hpp"
#include "sim/formats/scenario/machine/topology.hpp"
#include "sim/host/files.hpp"

namespace uvasim::scenario {
namespace {

class Configurer {
 public:
  Configurer(Platform& platform, Params& params, const SettingsCatalogue& catalogue)
      : platform_(&platform),
        params_(&params),
        catalogue_(&catalogue),
        parents_(platform.nodes.size()) {
    for (NodeIndex index = 0; index < platform.nodes.size(); ++index) {
      Node& node = platform.nodes[index];
      owners_.push_back({&node.settings, &catalogue.kind(node.kind).settings, Owner::Kind::node,
                         has_parent(node.type) ? &parents_[index] : nullptr});
    }
    for (DirectLink& link : platform.links) {
      owners_.push_back({&link.settings, &catalogue.link, Owner::Kind::link});
    }
    owners_.push_back({&platform.driver, &catalogue.driver});
    owners_.push_back({&platform.sim, &catalogue.sim});
  }

  void apply(const Assignment& assignment, bool is_override) {
    layer_ = is_override ? nullptr : assignment.value->where().file.get();
    std::string_view rest = assignment.path;
    const std::string_view pattern = take_until(rest, ".");
    const std::string key(rest);
    ++order_;

    bool applied = false;
    for (Owner& owner : owners_) {
      if (owner.answers_to(pattern) && assign(owner, key, assignment)) applied = true;
    }
    if (applied) return;
    if (assignment.is_of_design && contains(pattern, "*") && some_platform_could_have(key)) return;
    assignment.key->fail(explain_unknown(assignment.path, pattern, key));
  }

  void scale_followers() const {
    for (const Owner& owner : owners_) owner.history.scale_followers(*owner.given, *owner.schema);
  }

  const std::vector<const Yaml*>& parents() const { return parents_; }

  /// `applied` has the assignments by their order, which counts from 1.
  std::vector<UserSetting> users_settings(const Assignments& applied) const {
    std::map<std::uint32_t, UserSetting, std::greater<>> by_order;
    for (const Owner& owner : owners_) {
      for (const auto& [key, setting] : owner.given->values) {
        if (setting.where.file->name.starts_with(builtin_prefix)) continue;
        UserSetting& entry = by_order[setting.order];
        entry.path = applied.at(setting.order - 1).path;
        entry.targets.push_back(owner.given->owner + "." + key);
      }
    }
    std::vector<UserSetting> settings;
    for (auto& entry : by_order) settings.push_back(std::move(entry.second));
    return settings;
  }

 private:
  struct Owner {
    enum class Kind : std::uint8_t { software, node, link };

    GivenSettings* given = nullptr;
    const SettingsSchema* schema = nullptr;
    Kind kind = Kind::software;
    const Yaml** parent = nullptr;  // null unless it is a node that has one
    SettingsHistory history;

    /// For a node or a link, each '*' in `pattern` stands for any text.
    bool answers_to(std::string_view pattern) const {
      if (kind == Kind::software) return given->owner == pattern;
      return fnmatch(std::string(pattern).c_str(), given->owner.c_str(), 0) == 0;
    }
  };

  /// False if the owner has no such setting.
  bool assign(Owner& owner, const std::string& key, const Assignment& assignment) {
    const Yaml& value = *assignment.value;
    if (key == "parent" && owner.parent != nullptr) {
      *owner.parent = &value;
      return true;
    }
    const SettingInfo* setting = find_setting(*owner.schema, key);
    if (setting == nullptr) return false;
    const std::string path = owner.given->owner + "." + key;
    params_->set_indices(assignment.indices);
    const SettingValue read = read_setting_value(value, *setting, path, *params_);
    params_->set_indices({});
    owner.history.add(key, owner.given->values[key] = {read, value.where(), order_}, layer_);
    if (assignment.is_of_design) platform_->by_design.push_back({path, setting->kind, read});
    return true;
  }

  bool some_platform_could_have(const std::string& key) const {
    return key == "parent" || catalogue_->find_in_hardware(key) != nullptr;
  }

  std::string explain_unknown(const std::string& path, std::string_view pattern,
                              const std::string& key) const {
    std::vector<std::string> names;
    std::vector<std::string> keys;
    bool owner_exists = false;
    bool is_structural = false;
    for (const Owner& owner : owners_) {
      names.push_back(owner.given->owner);
      if (!owner.answers_to(pattern)) continue;
      owner_exists = true;
      for (const SettingInfo& setting : *owner.schema) keys.push_back(setting.path);
      if (owner.parent != nullptr) keys.emplace_back("parent");
      if (owner.kind == Owner::Kind::node) {
        keys.emplace_back("part");
        is_structural |= key == "part" || key == "type";
      } else if (owner.kind == Owner::Kind::link) {
        keys.emplace_back("between");
        is_structural |= key == "between";
      }
    }
    if (!owner_exists) {
      names.emplace_back("params");
      return fmt::format("unknown setting '{}': no node matches '{}'{}", path, pattern,
                         suggest_one_of(pattern, names));
    }
    if (is_structural) {
      return fmt::format("'{}' can be given only in a platform, which may extend another", path);
    }
    return fmt::format("unknown setting '{}'{}", path, suggest_key(pattern, key, keys));
  }

  /// Prefers a key that is spelled nearly so, and then those that `key` is the end or start of.
  static std::string suggest_key(std::string_view owner, const std::string& key,
                                 const std::vector<std::string>& keys) {
    const auto ask = [&](const std::string& meant) {
      return fmt::format("; did you mean '{}.{}'?", owner, meant);
    };
    if (const std::string* nearest = nearest_word(key, keys)) return ask(*nearest);
    const std::string group = key.substr(0, key.rfind('.')) + ".";
    std::vector<std::string> in_group;
    for (const std::string& known : keys) {
      if (known.ends_with("." + key)) return ask(known);
      if (known.starts_with(group) && !is_among(known, in_group)) in_group.push_back(known);
    }
    if (in_group.empty()) return "; 'uvasim show' lists the settings";
    return fmt::format("; there are {}", fmt::join(in_group, ", "));
  }

  Platform* platform_;
  Params* params_;
  const SettingsCatalogue* catalogue_;
  std::vector<Owner> owners_;
  std::vector<const Yaml*> parents_;
  std::uint32_t order_ = 0;
  const void* layer_ = nullptr;
};

void refuse_orphans(const PlatformDraft& draft, const std::vector<const Yaml*>& parents) {
  for (const Yaml* removed : draft.removed_nodes) {
    for (NodeIndex index = 0; index < parents.size(); ++index) {
      if (parents[index] == nullptr || parents[index]->text() != removed->text()) continue;
      removed->fail("'{}' is the parent of '{}'; remove that too, or give it another",
                    removed->text(), draft.platform.nodes[index].name);
    }
  }
}

}  // namespace

Platform configure(PlatformDraft draft, const Assignments& overrides, Params& params,
                   const SettingsCatalogue& catalogue) {
  Configurer configurer(draft.platform, params, catalogue);
  for (const Assignment& assignment : draft.assignments) configurer.apply(assignment, false);
  for (const Assignment& assignment : overrides) configurer.apply(assignment, true);
  configurer.scale_followers();
  draft.assignments.insert(draft.assignments.end(), overrides.begin(), overrides.end());
  draft.platform.by_user = configurer.users_settings(draft.assignments);
  refuse_orphans(draft, configurer.parents());
  connect_nodes(draft.platform, configurer.parents(), draft.where);
  connect_links(draft.platform, draft.link_ends);
  return std::move(draft.platform);
}

std::vector<ResolvedSetting> resolved_settings(const Platform& platform,
                                               const SettingsCatalogue& catalogue) {
  std::vector<ResolvedSetting> resolved;
  const auto add = [&](const GivenSettings& given, const SettingsSchema& schema) {
    for (const SettingInfo& setting : schema) {
      const GivenSetting* set = find_in(given.values, setting.path);
      resolved.push_back({given.owner + "." + setting.path, setting.kind,
                          set != nullptr ? set->value : setting.default_value});
    }
  };
  for (const Node& node : platform.nodes) {
    if (node.parent) {
      resolved.push_back(
          {node.name + ".parent", SettingKind::choice, platform.nodes[*node.parent].name});
    }
    add(node.settings, catalogue.kind(node.kind).settings);
  }
  for (const DirectLink& link : platform.links) add(link.settings, catalogue.link);
  add(platform.driver, catalogue.driver);
  add(platform.sim, catalogue.sim);
  return resolved;
}

}  // namespace uvasim::scenario
