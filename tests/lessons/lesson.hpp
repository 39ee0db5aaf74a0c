#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

namespace uvasim::lessons {

/// Does a lesson as a student would, and checks each command against the page. An exercise must
/// fail as it is handed out, and pass with the files of `solutions`. Gives the JSON of each
/// command that comes before the exercises.
std::vector<nlohmann::json> work_through(const std::string& lesson);

}  // namespace uvasim::lessons
