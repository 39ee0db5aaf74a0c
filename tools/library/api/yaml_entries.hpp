#pragma once

#include <boost/algorithm/string/replace.hpp>
#include <string>

#include "tools/analysis/report/json.hpp"

// Entries of a top-level key, from which the API writes scenarios and platforms.
namespace uvasim::api {

inline std::string indented_lines(const std::string& yaml) {
  return "    " + boost::replace_all_copy(yaml, "\n", "\n    ") + "\n";
}

inline std::string mapping_entry(const std::string& name, const std::string& yaml) {
  return "  " + report::json_string(name) + ":\n" + indented_lines(yaml);
}

inline std::string list_entry(const std::string& yaml) { return "  -\n" + indented_lines(yaml); }

inline std::string section(const std::string& key, const std::string& entries) {
  return entries.empty() ? "" : key + ":\n" + entries;
}

}  // namespace uvasim::api
