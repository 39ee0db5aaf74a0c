#include "tools/analysis/sweep/store/stored_result.hpp"

#include <cmath>
#include <csignal>

#include "sim/formats/scenario/input/yaml.hpp"
#include "tools/analysis/sweep/store/json_file.hpp"

namespace uvasim::sweep {
namespace {

std::string text_at(const json& object, const char* key) { return object.value(key, ""); }

/// Those of a list or a mapping that may be absent.
const json& members(const json& object, const char* key) {
  static const json none = json::object();
  const auto found = object.find(key);
  return found != object.end() ? *found : none;
}

std::string cause_in(const json& result) {
  if (const json& faults = members(result, "faults"); !faults.empty()) {
    return fmt::format("{}: {}", text_at(faults.at(0), "kind"), text_at(faults.at(0), "message"));
  }
  if (const json& mismatches = members(result, "mismatches"); !mismatches.empty()) {
    return text_at(mismatches.at(0), "message");
  }
  if (const int status = result.value("program_status", 0); status != 0) {
    return fmt::format("the program's exit status was {}", status);
  }
  return result.contains("error") ? text_at(result, "error") : text_at(result, "inconclusive");
}

StoredResult::Setting setting_in(const json& value) {
  if (value.is_boolean()) return value.get<bool>();
  if (value.is_number_unsigned()) return value.get<std::uint64_t>();
  if (value.is_number()) return value.get<double>();
  return value.get<std::string>();
}

class ResultReader {
 public:
  /// Adds up a run's steps while they are parsed: there may be millions.
  bool keeps(int depth, json::parse_event_t event, const json& value) {
    if (depth == 1 && event == json::parse_event_t::key) is_in_steps_ = value == "steps";
    if (!is_in_steps_ || depth != 2 || event != json::parse_event_t::object_end) return true;
    add_step(value);
    return false;
  }

  StoredResult finish(const json& root) {
    root.at("status").get_to(result_.status);
    result_.cause = cause_in(root);
    result_.time_limit = text_at(root, "time_limit");
    result_.is_transient = root.value("transient", false);
    result_.bottleneck = text_at(root, "bottleneck");
    if (root.contains("time_ns")) result_.time_ns = root["time_ns"].get<double>();
    if (root.contains("program_status")) add_program_status(root["program_status"].get<int>());
    for (const json& step : members(root, "steps")) add_step(step);
    for (const json& share : members(root, "breakdown")) {
      share.at("time_ns").get_to(result_.breakdown[text_at(share, "activity")]);
    }
    members(root, "stats").get_to(result_.stats);
    for (const json& setting : members(root, "unfelt")) {
      result_.unfelt.push_back({text_at(setting, "path"), text_at(setting, "reason")});
    }
    for (const auto& entry : members(root, "config").items()) {
      result_.settings[entry.key()] = setting_in(entry.value());
    }
    for (const char* key : {"name", "platform", "design", "functional"}) {
      if (root.contains(key)) result_.settings[key] = setting_in(root[key]);
    }
    if (root.contains("time_ns")) result_.settings["lifetime"] = root.value("lifetime", "steady");
    return std::move(result_);
  }

 private:
  /// The simulation of a program that failed went well, but its figures are not to be trusted.
  void add_program_status(int status) {
    result_.program_status = status;
    if (status == 0 || result_.status != "ok") return;
    result_.status = "error";
    for (const int signal : {SIGHUP, SIGINT, SIGKILL, SIGTERM}) {
      if (status == 128 + signal) result_.is_transient = true;
    }
  }

  void add_step(const json& step) {
    const bool is_named = step.contains("name");
    std::string label = text_at(step, is_named ? "name" : "op");
    if (!is_named && step.contains("detail")) label += " " + text_at(step, "detail");
    const auto [place, is_new] = places_.try_emplace({label, is_named}, result_.steps.size());
    if (is_new) result_.steps.push_back({label, is_named});
    StoredResult::Steps& steps = result_.steps[place->second];
    ++steps.count;
    steps.picoseconds += std::round(step.at("duration_ns").get<double>() * 1e3);
    steps.bytes += step.value("bytes", 0.0);
  }

  StoredResult result_;
  std::map<std::pair<std::string, bool>, std::size_t> places_;
  bool is_in_steps_ = false;
};

const json& design_in(const json& root, const std::string& file, const std::string& design,
                      const SourceLocation& named_at) {
  const json& designs = members(root, "designs");
  if (designs.empty() && design.empty()) return root;
  if (designs.contains(design)) return designs[design];
  std::vector<std::string> names;
  for (const auto& entry : designs.items()) names.push_back(entry.key());
  if (design.empty()) {
    throw InputError(named_at, "'{0}' compares designs; name one, as in '{0}:{1}'", file,
                     names.front());
  }
  throw InputError(named_at, "'{}' has no design '{}'{}", file, design,
                   scenario::suggest_one_of(design, names));
}

}  // namespace

StoredResult read_result(const std::string& name, const SourceLocation& named_at) {
  const std::size_t colon = name.rfind(':');
  const bool names_design =
      colon != std::string::npos && !file_exists(name) && file_exists(name.substr(0, colon));
  const std::string file = names_design ? name.substr(0, colon) : name;
  const std::string design = names_design ? name.substr(colon + 1) : "";
  ResultReader reader;
  return read_json(
      file, named_at, "a result that --json or a sweep wrote",
      [&](const json& root) { return reader.finish(design_in(root, file, design, named_at)); },
      [&](int depth, json::parse_event_t event, json& value) {
        return reader.keeps(depth, event, value);
      });
}

}  // namespace uvasim::sweep
