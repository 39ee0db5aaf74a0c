#pragma once

#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

/// What the writers and readers of JSON share.
namespace uvasim::report {

inline constexpr int json_version = 1;

/// A whole number is written without ".0".
template <class Json>
Json whole_if_exact(double value) {
  const bool is_whole = std::abs(value) < 0x1p53 && value == std::trunc(value);
  return is_whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

/// The answer of a command other than a run: the version, and then `members`.
inline void write_document(std::ostream& out, const nlohmann::ordered_json& members) {
  nlohmann::ordered_json document{{"version", json_version}};
  document.update(members);
  out << document.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) << '\n';
}

/// A result without its steps, of which there may be millions.
inline nlohmann::json parse_without_steps(const std::string& result) {
  using Event = nlohmann::json::parse_event_t;
  return nlohmann::json::parse(result, [](int depth, Event event, const nlohmann::json& parsed) {
    return !(depth == 1 && event == Event::key && parsed == "steps");
  });
}

}  // namespace uvasim::report
