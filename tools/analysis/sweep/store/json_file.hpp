#pragma once

#include <limits>
#include <nlohmann/json.hpp>
#include <string>

#include "sim/host/files.hpp"

namespace uvasim::sweep {

using nlohmann::json;

/// Of every JSON file in a sweep's folder.
inline constexpr int format_version = 1;

inline std::string dump(const json& value, int indent = -1) {
  return value.dump(indent, ' ', true, json::error_handler_t::replace);
}

/// What `convert` makes of a file that should be `what`, such as "a result". Throws an InputError
/// at `named_at` if it is not. `filter` may take values out while they are parsed.
template <class Convert>
auto read_json(const std::string& path, const SourceLocation& named_at, std::string_view what,
               Convert convert, const json::parser_callback_t& filter = nullptr) {
  const std::string text = read_bytes(path, named_at, std::numeric_limits<std::uint64_t>::max());
  try {
    const json root = json::parse(text, filter);
    if (root.at("version") == format_version) return convert(root);
  } catch (const json::exception&) {
    // As a later version's other shape may well cause.
  }
  const json root = json::parse(text, nullptr, false);
  if (root.contains("version") && root["version"].is_number() &&
      root["version"] != format_version) {
    throw InputError(
        named_at, "'{}' is of version {}, and only version {} is known; a newer uvasim may read it",
        path, dump(root["version"]), format_version);
  }
  throw InputError(named_at, "'{}' is not {}", path, what);
}

}  // namespace uvasim::sweep
