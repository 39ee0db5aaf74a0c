#include "tools/analysis/report/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>
#include <sstream>

#include "tools/analysis/report/json_values.hpp"
#include "tools/analysis/report/json_view.hpp"
#include "tools/analysis/report/ranking.hpp"

namespace uvasim::report {
namespace {

using Json = nlohmann::ordered_json;

std::string text_of(const Json& value) {
  return value.dump(-1, ' ', true, Json::error_handler_t::replace);
}

/// Writes the outermost object one member at a time.
class JsonDocument {
 public:
  explicit JsonDocument(std::ostream& out) : out_(out) {
    out_ << "{\n  \"version\": " << json_version;
  }

  void member(std::string_view key, const Json& value) { start(key) << text_of(value); }

  template <class Items, class Convert>
  void array(std::string_view key, const Items& items, Convert convert) {
    lines(key, "[]", items, [&](const auto& item) { out_ << text_of(convert(item)); });
  }

  /// `convert` gives an item's key and value.
  template <class Items, class Convert>
  void object(std::string_view key, const Items& items, Convert convert) {
    lines(key, "{}", items, [&](const auto& item) {
      const std::pair<std::string, Json> entry = convert(item);
      out_ << text_of(entry.first) << ": " << text_of(entry.second);
    });
  }

  /// An object of whole documents, which `convert` gives as a key and text.
  template <class Items, class Convert>
  void documents(std::string_view key, const Items& items, Convert convert) {
    lines(key, "{}", items, [&](const auto& item) {
      const auto [name, text] = convert(item);
      out_ << text_of(name) << ": ";
      for (const char byte : std::string_view(text).substr(0, text.rfind('}') + 1)) {
        out_ << byte << (byte == '\n' ? "    " : "");
      }
    });
  }

  void finish() { out_ << "\n}\n"; }

 private:
  std::ostream& start(std::string_view key) { return out_ << ",\n  \"" << key << "\": "; }

  template <class Items, class Write>
  void lines(std::string_view key, std::string_view brackets, const Items& items, Write write) {
    start(key) << brackets.front();
    std::string_view separator = "\n    ";
    for (const auto& item : items) {
      out_ << separator;
      write(item);
      separator = ",\n    ";
    }
    out_ << (items.empty() ? "" : "\n  ") << brackets.back();
  }

  std::ostream& out_;
};

/// Addresses are text, because many readers of JSON round integers above 2^53.
std::string address_text(std::uint64_t address) { return fmt::format("{:#x}", address); }

std::pair<std::string, Json> setting_entry(const ResolvedSetting& setting) {
  if (const auto* flag = std::get_if<bool>(&setting.value)) return {setting.path, *flag};
  if (const auto* whole = std::get_if<std::uint64_t>(&setting.value)) return {setting.path, *whole};
  const auto [number, unit] = in_base_units(setting);
  if (number && unit != "cycles") return {setting.path, whole_if_exact<Json>(*number)};
  return {setting.path, format_setting(setting.kind, setting.value)};
}

std::pair<std::string, Json> statistic_entry(const Statistic& statistic) {
  return {statistic.name, std::visit([](auto value) { return Json(value); }, statistic.value)};
}

std::pair<std::string, Json> buffer_entry(const BufferResult& buffer) {
  Json addresses = Json::object();
  for (const auto& [device, address] : buffer.addresses) addresses[device] = address_text(address);
  return {buffer.name,
          {{"memory", buffer.memory}, {"bytes", buffer.bytes}, {"addresses", addresses}}};
}

std::pair<std::string, Json> link_entry(const LinkUse& link) {
  return {link.name,
          {{"description", link.description},
           {"upstream_bytes", link.upstream_bytes},
           {"downstream_bytes", link.downstream_bytes},
           {"upstream_busy_ns", to_nanoseconds(link.upstream_busy)},
           {"downstream_busy_ns", to_nanoseconds(link.downstream_busy)}}};
}

Json step_json(const StepResult& step, bool with_thread) {
  Json json;
  if (!step.name.empty()) json["name"] = step.name;
  json["index"] = step.index;
  if (with_thread) json["thread"] = step.thread;
  json["op"] = step.op;
  json["start_ns"] = to_nanoseconds(step.start);
  json["end_ns"] = to_nanoseconds(step.end);
  json["duration_ns"] = to_nanoseconds(step.end - step.start);
  json["bytes"] = step.bytes;
  if (!step.detail.empty()) json["detail"] = step.detail;
  if (step.value) json["value"] = fmt::format("{:#x}", *step.value);
  if (step.implicit) json["implicit"] = true;
  return json;
}

Json fault_json(const Fault& fault) {
  return {{"kind", name_of(fault.kind)},
          {"device", fault.device},
          {"address", fault.address ? Json(address_text(*fault.address)) : Json()},
          {"step", fault.step},
          {"message", fault.message}};
}

Json mismatch_json(const Mismatch& mismatch) {
  Json json{{"step", mismatch.step}, {"message", mismatch.message}};
  if (mismatch.where.file) {
    json["file"] = mismatch.where.file->name;
    json["line"] = mismatch.where.line;
  }
  return json;
}

Json finding_json(const Finding& finding) {
  return {{"kind", finding.kind}, {"message", finding.message}, {"count", finding.count}};
}

Json share_json(const TimeShare& share) {
  const auto cause_json = [](const Cause& cause) -> Json {
    return {{"id", id_of(cause.limit)},
            {"nodes", cause.nodes},
            {"description", cause.description},
            {"time_ns", to_nanoseconds(cause.time)}};
  };
  return {{"activity", describe(share.activity)},
          {"id", id_of(share.activity)},
          {"time_ns", to_nanoseconds(share.time)},
          {"work_ns", to_nanoseconds(share.work)},
          {"causes", list_json<Json>(share.causes, cause_json)}};
}

/// What a design's result says of its one-shot run, as further members.
std::string one_shot_members(const Comparison& comparison, std::size_t row) {
  if (comparison.lifetimes == Lifetimes::steady || comparison.lifetimes == Lifetimes::one_shot)
    return "";
  const ComparedDesign& run = comparison.one_shot_runs()[row];
  const bool has_time = run.status == comparison.designs[row].status;
  std::string text =
      ",\n  \"one_shot_ns\": " + text_of(has_time ? Json(to_nanoseconds(run.time)) : Json());
  if (comparison.lifetimes == Lifetimes::alike) return text;
  Json details{{"status", run.status}, {"breakdown", list_json<Json>(run.breakdown, share_json)}};
  if (!run.problem.empty()) details["error"] = run.problem;
  return text + ",\n  \"one_shot\": " + text_of(details);
}

std::pair<std::string, std::string> design_entry(const Comparison& comparison,
                                                 const ComparedDesign& design) {
  if (!design.json.empty()) {
    const auto row = static_cast<std::size_t>(&design - comparison.designs.data());
    return {design.name, design.json.substr(0, design.json.rfind("\n}")) +
                             one_shot_members(comparison, row) + "\n}"};
  }
  std::ostringstream out;
  JsonDocument document(out);
  document.member("status", design.status);
  document.member("design", design.name);
  document.member("error", design.problem);
  document.finish();
  return {design.name, out.str()};
}

}  // namespace

std::string json_string(const std::string& text) { return text_of(text); }

void write_json(std::ostream& out, const Result& result) {
  JsonDocument document(out);
  document.member("status", name_of(result.status));
  document.member("time_ns", to_nanoseconds(result.time));
  if (result.interval) {
    document.member("time_interval_ns", Json::array({to_nanoseconds(result.interval->first),
                                                     to_nanoseconds(result.interval->second)}));
  }
  if (result.is_one_shot) document.member("one_shot_ns", to_nanoseconds(result.time));
  document.member("name", result.name);
  document.member("platform", result.platform);
  document.member("design", result.design);
  document.member("functional", result.functional);
  document.member("lifetime", result.is_one_shot ? "one-shot" : "steady");
  document.member("bottleneck", result.bottleneck);
  if (result.limiting) document.member("limiting", share_json(*result.limiting));
  document.member("expectations_held", result.expectations_held);
  document.array("mismatches", result.mismatches, mismatch_json);
  document.array("faults", result.faults, fault_json);
  document.array("expected_faults", result.expected_faults, fault_json);
  document.array("findings", result.findings, finding_json);
  if (!result.inconclusive.empty()) document.member("inconclusive", result.inconclusive);
  if (result.program_status) document.member("program_status", *result.program_status);
  document.member("assumed", result.assumed);
  document.member("notes", result.notes);
  document.array("unfelt", result.unfelt, [](const UnfeltSetting& setting) {
    return Json{{"path", setting.path}, {"reason", setting.reason}};
  });
  const bool threaded =
      std::ranges::any_of(result.steps, [](const StepResult& step) { return step.thread != 0; });
  document.array("steps", result.steps,
                 [&](const StepResult& step) { return step_json(step, threaded); });
  document.array("breakdown", result.breakdown, share_json);
  document.object("links", result.links, link_entry);
  document.object("buffers", result.buffers, buffer_entry);
  if (!result.sections.empty()) document.array("sections", result.sections, section_json<Json>);
  document.object("stats", result.stats, statistic_entry);
  document.object("config", result.config, setting_entry);
  document.member(
      "host", {{"seconds", result.host.seconds}, {"peak_rss_bytes", result.host.peak_rss_bytes}});
  document.finish();
}

void write_comparison_json(std::ostream& out, const Comparison& comparison) {
  JsonDocument document(out);
  document.member("metric", comparison.metric);
  Json ranked = Json::array();
  for (const Standing& standing : ranking(comparison)) ranked.push_back(standing.design->name);
  document.member("ranking", ranked);
  document.array("leads", leads_of(comparison), [](const Lead& lead) {
    return Json{{"from_rounds", lead.from_rounds}, {"design", lead.design}};
  });
  Json families = Json::array();
  for (const Family family : unjudged_families(comparison)) families.push_back(id_of(family));
  document.member("unjudged_families", families);
  document.member("without_evidence", without_evidence(comparison));
  document.member("verdict", explain_verdict(comparison));
  document.documents("designs", comparison.designs, [&](const ComparedDesign& design) {
    return design_entry(comparison, design);
  });
  const std::string note = unfelt_note(comparison);
  document.member("notes", note.empty() ? Json::array() : Json::array({note}));
  document.finish();
}

void write_config_json(std::ostream& out, std::span<const ResolvedSetting> config) {
  JsonDocument document(out);
  document.object("config", config, setting_entry);
  document.finish();
}

}  // namespace uvasim::report
