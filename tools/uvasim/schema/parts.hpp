#pragma once

#include "sim/formats/scenario/workload/keys.hpp"
#include "tools/uvasim/schema/vocabulary.hpp"

namespace uvasim::cli::schema {

// The files.
json scenario_file(Definitions& definitions);
json platform_file(Definitions& definitions);
json design_file(Definitions& definitions);
json part_file(Definitions& definitions);
json plan_file(Definitions& definitions);

inline const std::map<std::string, json (*)(Definitions&)> kinds_of_file{
    {"scenario", scenario_file},
    {"platform", platform_file},
    {"design", design_file},
    {"part", part_file},
    {"plan", plan_file}};

/// A preset, a file or a mapping.
json reference_to(PresetKind kind, Definitions& definitions);

/// The settings of a type of node, "link", "driver" or "sim", with dotted or nested keys. Those of
/// "node" are what any node or link may have.
Keys settings_of(const std::string& owner, Definitions& definitions);
/// A mapping of whole paths to their values, and of these other keys.
json assignments(Keys others, Definitions& definitions);
/// The value of a key `set`.
json set_mapping(Definitions& definitions);

json step_list(Definitions& definitions);
json mapping_of(const scenario::Keys& declared, Definitions& definitions);
json any_fill();

}  // namespace uvasim::cli::schema
