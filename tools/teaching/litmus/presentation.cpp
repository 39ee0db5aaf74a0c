#include "tools/teaching/litmus/presentation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "tools/analysis/report/json_values.hpp"
#include "tools/analysis/report/terminal_text.hpp"
#include "tools/teaching/litmus/reasons.hpp"

namespace uvasim::litmus {
namespace {

constexpr std::size_t most_rows = 64;

view::Section program_section(const Test& test) {
  view::Listing code{std::vector<view::Listing::Line>(test.threads.front().column.size())};
  for (const Thread& thread : test.threads) {
    std::size_t width = 0;
    for (const std::string& cell : thread.column) width = std::max(width, cell.size());
    for (std::size_t row = 0; row < code.lines.size(); ++row) {
      code.lines[row].text += &thread == &test.threads.back()
                                  ? thread.column[row]
                                  : fmt::format("{:<{}} | ", thread.column[row], width);
    }
  }
  view::Section section;
  if (!test.description.empty()) section.say(test.description);
  section.blocks.emplace_back(std::move(code));
  return section;
}

/// If there are too many rows, those that the test asks about come first.
view::Table outcome_table(const Test& test, const Analysis& analysis) {
  view::Table table{{{"allowed by"}}};
  for (const Observed& observed : test.observed) table.columns.push_back({observed.text, true});
  for (const Outcome& outcome : analysis.outcomes) {
    view::Table::Row row{{outcome.is_sequential ? "PTX and SC" : "PTX only"},
                         test.asks_about(outcome.values) == true};
    for (const auto& value : outcome.values) row.cells.push_back(std::to_string(value.value()));
    table.rows.push_back(std::move(row));
  }
  if (table.rows.size() > most_rows) {
    std::stable_partition(table.rows.begin(), table.rows.end(),
                          [](const view::Table::Row& row) { return row.is_marked; });
    table.rows.resize(most_rows);
  }
  return table;
}

std::string verdict_of(const Test& test, const Analysis& analysis) {
  return fmt::format("The condition {}: PTX {} outcome that {} it.",
                     analysis.holds ? "holds" : "does not hold",
                     analysis.example ? "allows an" : "forbids every",
                     test.quantifier == Quantifier::exists ? "meets" : "violates");
}

view::Section outcome_section(const Test& test, const Analysis& analysis) {
  view::Section section{"Outcomes"};
  if (analysis.outcomes.empty()) {
    section.say(test.filter.steps.empty()
                    ? "None: in every execution, some thread never finishes."
                    : "None: no execution both finishes and passes the filter.");
  } else {
    section.blocks.emplace_back(outcome_table(test, analysis));
    const auto sequential = std::ranges::count(analysis.outcomes, true, &Outcome::is_sequential);
    section.say(fmt::format("PTX allows {}, and sequential consistency (SC) {}.{}",
                            count_of(analysis.outcomes.size(), "outcome"), sequential,
                            analysis.outcomes.size() > most_rows ? " --json lists them all." : ""));
  }
  if (analysis.bound) {
    section.say(
        fmt::format("This leaves out executions in which a loop repeats more than {}; --repeats "
                    "changes that.",
                    count_of(*analysis.bound, "time")));
  }
  if (!test.condition_text.empty()) {
    section.blocks.emplace_back(view::Listing{{{test.condition_text}}});
    section.say(verdict_of(test, analysis));
  }
  return section;
}

}  // namespace

view::Page page_of(const Test& test, const Analysis& analysis) {
  view::Page page{"Litmus test " + test.name,
                  {program_section(test), outcome_section(test, analysis)}};
  if (analysis.example) {
    page.sections.push_back(why_allowed(*analysis.example));
  } else if (!test.condition_text.empty()) {
    page.sections.push_back(why_forbidden(analysis.refutation));
  }
  return page;
}

void write_json(std::ostream& out, const Test& test, const Analysis& analysis) {
  using Json = nlohmann::ordered_json;
  Json outcomes = Json::array();
  for (const Outcome& outcome : analysis.outcomes) {
    Json values = Json::object();
    for (std::size_t index = 0; index < test.observed.size(); ++index) {
      values[test.observed[index].text] = outcome.values[index].value();
    }
    outcomes.push_back({{"values", std::move(values)},
                        {"satisfies", test.condition.evaluate(outcome.values).value()},
                        {"sequentially_consistent", outcome.is_sequential}});
  }
  report::write_document(out, {{"name", test.name},
                               {"condition", test.condition_text},
                               {"holds", analysis.holds},
                               {"bounded", analysis.bound.has_value()},
                               {"outcomes", std::move(outcomes)}});
}

}  // namespace uvasim::litmus
