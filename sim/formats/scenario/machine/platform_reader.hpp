#pragma once

#include <string>
#include <vector>

#include "sim/formats/scenario/machine/assignments.hpp"
#include "sim/formats/scenario/machine/topology.hpp"
#include "sim/formats/scenario/platform.hpp"

namespace uvasim::scenario {

/// A platform as its files give it: named and typed nodes and named links, which have no
/// parents, ends or settings yet.
struct PlatformDraft {
  Platform platform;
  Assignments assignments;  // in the order in which they apply, `parent` among them
  std::vector<LinkEnds> link_ends;
  std::vector<const Yaml*> removed_nodes;  // their names, where a null took them out
  SourceLocation where;
};

struct Design {
  std::string name;
  std::vector<std::string> needs;
  Assignments assignments;
};

/// A reference is a preset's name, a file's, or a mapping.
PlatformDraft read_platform(const Yaml& reference, Documents& documents,
                            const SettingsCatalogue& catalogue, Params& params);
Design read_design(const Yaml& reference, Documents& documents);

}  // namespace uvasim::scenario
