#include "tools/uvasim/sensitivity/findings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "sim/base/text.hpp"
#include "tools/analysis/report/ranking.hpp"

namespace uvasim::cli {
namespace {

constexpr double least_worthy_gain = 1.01;

view::Section purchases_in(const Sensitivity& findings) {
  constexpr std::size_t most_shown = 20;
  view::Section section{"What is worth buying"};
  view::Table table{{{"setting"}, {"is"}, {"tried"}, {"gain", true}, {"its value is"}}};
  std::vector<std::string> assumed;
  for (const Sensitivity::Trial& each : findings.settings) {
    if (each.gain < least_worthy_gain || table.rows.size() == most_shown) break;
    table.rows.push_back(
        {{each.path, each.value, each.tried, fmt::format("{:.2f}x", each.gain), each.basis}});
    if (each.basis == "assumed" && each.gain >= 1.05) assumed.push_back(each.path);
  }
  const std::size_t shown = table.rows.size();
  if (shown > 0) section.blocks.emplace_back(std::move(table));
  section.say(fmt::format("{} that the run may feel were tried, one at a time. {}",
                          count_of(findings.settings.size(), "setting"),
                          shown == 0           ? "None gains 1%."
                          : shown < most_shown ? "No other gains 1%."
                                               : "--json has the rest."));
  if (!assumed.empty())
    section.say(fmt::format("The figure moves by 5% or more with values that are only assumed: {}.",
                            list_of(assumed)));
  return section;
}

view::Section upsets_in(const Sensitivity& findings) {
  view::Section section{"What the verdict rests on"};
  view::Table table{{{"setting"}, {"is"}, {"tried"}, {"then wins"}, {"its value is"}}};
  for (const Sensitivity::Trial& each : findings.upsets)
    table.rows.push_back({{each.path, each.value, each.tried, each.winner, each.basis}});
  if (table.rows.empty()) {
    section.say(
        fmt::format("{} stays ahead with any one setting relieved, or any assumed one made worse.",
                    findings.design));
  } else {
    section.blocks.emplace_back(std::move(table));
  }
  return section;
}

}  // namespace

view::Page page_of(const Sensitivity& findings) {
  view::Page page{
      fmt::format("{}: {} is {} under {}", findings.name, findings.metric,
                  report::format_figure(findings.figure, findings.metric), findings.design),
      {purchases_in(findings)}};
  if (findings.has_rivals) page.sections.push_back(upsets_in(findings));
  return page;
}

void write_json(std::ostream& out, const Sensitivity& findings) {
  using Json = nlohmann::ordered_json;
  const auto list = [](const std::vector<Sensitivity::Trial>& trials) {
    Json all = Json::array();
    for (const Sensitivity::Trial& each : trials) {
      all.push_back({{"path", each.path},
                     {"value", each.value},
                     {"tried", each.tried},
                     {"gain", each.gain},
                     {"basis", each.basis}});
      if (!each.winner.empty()) all.back()["winner"] = each.winner;
    }
    return all;
  };
  const Json json{{"version", 1},
                  {"name", findings.name},
                  {"design", findings.design},
                  {"metric", findings.metric},
                  {"figure", findings.figure},
                  {"settings", list(findings.settings)},
                  {"upsets", list(findings.upsets)}};
  out << json.dump(2, ' ', false, Json::error_handler_t::replace) << '\n';
}

}  // namespace uvasim::cli
