#include "sim/formats/scenario/machine/platform_reader.hpp"

#include <algorithm>
#include <array>
#include <filesystem>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"
#include "sim/formats/scenario/input/instances.hpp"
#include "sim/formats/scenario/input/values.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::size_t most_members = 1024;  // nodes, and likewise links

/// The mappings that describe one node or link, from the platform that is extended to the last one.
struct Member {
  const Yaml* name = nullptr;
  std::vector<const Yaml*> layers;
  std::vector<Params::Indices> indices;  // by layer

  void append_settings(Assignments& assignments,
                       std::initializer_list<std::string_view> reserved) const {
    for (std::size_t layer = 0; layer < layers.size(); ++layer) {
      const std::size_t first = assignments.size();
      append_assignments(assignments, *layers[layer], name->text() + ".", reserved);
      for (Assignment& added : std::span(assignments).subspan(first))
        added.indices = indices[layer];
    }
  }
};

/// The value of `key` in the last of `layers` that has it.
const Yaml* find_last(const std::vector<const Yaml*>& layers, std::string_view key) {
  for (auto layer = layers.rbegin(); layer != layers.rend(); ++layer) {
    if (const Yaml* value = (*layer)->find(key)) return value;
  }
  return nullptr;
}

/// What results call a platform or a design.
std::string title_of(const Yaml& reference, const Yaml& mapping) {
  if (const Yaml* name = mapping.find("name")) return name->text();
  if (reference.is_scalar()) return std::filesystem::path(reference.text()).stem().string();
  const Yaml* base = mapping.find("extends");
  if (base == nullptr || !base->is_scalar()) return "custom";
  return std::filesystem::path(base->text()).stem().string() + " (changed)";
}

const std::string& read_member_name(const Yaml& key, std::string_view what) {
  // A path would not know these from a node, nor would a buffer's `memory`.
  constexpr std::array<std::string_view, 7> taken{"driver", "sim",     "params",  "pageable",
                                                  "pinned", "managed", "mirrored"};
  const std::string& name = read_name(key, what);
  if (is_among(name, taken)) {
    key.fail("'{}' has a meaning of its own, and cannot name a {}", name, what);
  }
  return name;
}

/// A whole section cannot be taken back, though `null` looks as if it did that.
const Yaml* find_section(const Yaml& layer, const std::string& key, std::string_view advice) {
  const Yaml* section = layer.find(key);
  if (section != nullptr && section->is_written_null() && layer.has("extends")) {
    section->fail("'{}: null' would change nothing; {}", key, advice);
  }
  return section;
}

void append_section(Assignments& assignments, const Yaml& layer, const std::string& key,
                    const std::string& prefix) {
  const Yaml* settings = find_section(layer, key, "give each setting the value that it is to have");
  if (settings != nullptr) append_assignments(assignments, *settings, prefix);
}

/// The nodes or the links of a chain of platforms.
struct Members {
  std::string what;                   // "node" or "link"
  std::vector<const Yaml*>& removed;  // gets the names that a null took out
  std::vector<Member> all;

  void merge(const Yaml::Entry& entry, const Params::Indices& indices) {
    const std::string& name = read_member_name(*entry.key, what);
    auto member =
        std::ranges::find_if(all, [&](const Member& known) { return known.name->text() == name; });
    if (entry.value->is_null()) {
      if (member == all.end()) {
        std::vector<std::string> names;
        for (const Member& known : all) names.push_back(known.name->text());
        entry.key->fail(
            "'{1}' has no value, which removes a {0}, but none of that name is inherited{2}", what,
            name, suggest_one_of(name, names));
      }
      all.erase(member);
      removed.push_back(entry.key);
      return;
    }
    std::erase_if(removed, [&](const Yaml* key) { return key->text() == name; });
    if (member == all.end()) member = all.insert(member, {entry.key});
    member->layers.push_back(entry.value);
    member->indices.push_back(indices);
    if (all.size() > most_members)
      entry.key->fail("a platform may have up to {} {}s", most_members, what);
  }
};

std::vector<Member> merge_members(const std::vector<const Yaml*>& platforms,
                                  const std::string& what, std::vector<const Yaml*>& removed,
                                  Params& params) {
  Members members{what, removed};
  for (const Yaml* platform : platforms) {
    const Yaml* listed =
        find_section(*platform, what + "s", "remove each " + what + " with 'NAME: null'");
    if (listed != nullptr)
      for_each_named(*listed, params, std::bind_front(&Members::merge, &members));
  }
  return std::move(members.all);
}

void add_node(PlatformDraft& draft, const Member& node, Documents& documents,
              const SettingsCatalogue& catalogue) {
  const std::string& name = node.name->text();
  const Yaml* part = find_last(node.layers, "part");
  const std::vector<const Yaml*> parts = part != nullptr
                                             ? follow_extends(*part, PresetKind::part, documents)
                                             : std::vector<const Yaml*>();

  const Yaml* own_type = find_last(node.layers, "type");
  const Yaml* part_type = find_last(parts, "type");
  if (own_type == nullptr && part_type == nullptr) {
    node.name->fail("the new node '{}' needs a 'type'{}", name,
                    did_you_mean(name, names_of(draft.platform.nodes)));
  }
  const auto read_kind = [&](const Yaml& value) {
    return &catalogue.nodes[read_choice(value, "node type",
                                        names_of<std::string_view>(catalogue.nodes))];
  };
  const NodeKind* kind = read_kind(own_type != nullptr ? *own_type : *part_type);
  if (part_type != nullptr && read_kind(*part_type) != kind) {
    part->fail("this part is a {}, but '{}' is a {}", part_type->text(), name, kind->name);
  }

  draft.platform.nodes.push_back({.name = name,
                                  .kind = kind->name,
                                  .type = kind->type,
                                  .settings = {name},
                                  .where = node.name->where()});
  for (const Yaml* layer : parts) {
    append_assignments(draft.assignments, *layer, name + ".",
                       {"version", "type", "description", "extends"});
  }
  node.append_settings(draft.assignments, {"for", "type", "description", "part"});
}

void add_link(PlatformDraft& draft, const Member& link) {
  const std::string& name = link.name->text();
  if (find_named(draft.platform.nodes, name) != nullptr) {
    link.name->fail("'{}' names a node, and cannot name a link too", name);
  }
  const Yaml* between = find_last(link.layers, "between");
  if (between == nullptr) {
    link.name->fail("the new link '{}' needs 'between', such as [gpu0, gpu1]{}", name,
                    did_you_mean(name, names_of(draft.platform.links)));
  }

  // An inherited link loses a node that is removed, and goes too if that leaves it nothing to join.
  LinkEnds ends{between};
  for (const Yaml* end : between->is_list() ? between->items() : std::span<const Yaml* const>()) {
    const auto removes_it = [&](const Yaml* key) {
      return key->text() == end->text() && key->where().file != end->where().file;
    };
    if (std::ranges::none_of(draft.removed_nodes, removes_it)) ends.names.push_back(end);
  }
  if (between->is_list() && ends.names.size() < std::min<std::size_t>(between->items().size(), 2)) {
    return;
  }

  draft.platform.links.push_back({.name = name, .settings = {name}, .where = link.name->where()});
  draft.link_ends.push_back(std::move(ends));
  link.append_settings(draft.assignments, {"for", "between", "description"});
}

}  // namespace

PlatformDraft read_platform(const Yaml& reference, Documents& documents,
                            const SettingsCatalogue& catalogue, Params& params) {
  const std::vector<const Yaml*> chain = follow_extends(reference, PresetKind::platform, documents);
  PlatformDraft draft{.where = chain.back()->where()};
  for (const Yaml* layer : chain) {
    layer->allow_keys("platform", {"version", "name", "description", "features", "evidence",
                                   "extends", "nodes", "links", "driver", "sim"});
    append_section(draft.assignments, *layer, "driver", "driver.");
    append_section(draft.assignments, *layer, "sim", "sim.");
  }

  Platform& platform = draft.platform;
  platform.name = title_of(reference, *chain.back());
  if (const Yaml* description = find_last(chain, "description"))
    platform.description = description->text();
  if (const Yaml* features = find_last(chain, "features"))
    platform.features = read_words(*features);
  if (const Yaml* evidence = find_last(chain, "evidence"))
    platform.evidence = read_words(*evidence);
  platform.driver.owner = "driver";
  platform.sim.owner = "sim";
  for (const Member& node : merge_members(chain, "node", draft.removed_nodes, params)) {
    add_node(draft, node, documents, catalogue);
  }
  std::vector<const Yaml*> removed_links;
  for (const Member& link : merge_members(chain, "link", removed_links, params))
    add_link(draft, link);
  return draft;
}

Design read_design(const Yaml& reference, Documents& documents) {
  const std::vector<const Yaml*> chain = follow_extends(reference, PresetKind::design, documents);
  Design design{title_of(reference, *chain.back())};
  if (const Yaml* needs = find_last(chain, "needs")) design.needs = read_words(*needs);

  const std::vector<std::string> keys{"version", "name", "description", "needs", "extends", "set"};
  for (const Yaml* layer : chain) {
    for (const Yaml::Entry& entry : layer->entries()) {
      // Any other key starts a path, unless it can only be one of these misspelled.
      const std::string& key = entry.key->text();
      if (!entry.value->is_mapping() && !contains(key, ".") && !is_among(key, keys)) {
        entry.key->fail("unknown design key '{}'{}", key, suggest_one_of(key, keys));
      }
    }
    append_assignments(design.assignments, *layer, "",
                       {"version", "name", "description", "needs", "extends", "set"});
    append_section(design.assignments, *layer, "set", "");
  }
  for (Assignment& assignment : design.assignments) assignment.is_of_design = true;
  return design;
}

}  // namespace uvasim::scenario
