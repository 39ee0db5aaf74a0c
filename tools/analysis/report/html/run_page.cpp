#include <fmt/format.h>

#include "tools/analysis/report/html/page.hpp"
#include "tools/analysis/report/html/run_figures.hpp"
#include "tools/analysis/report/html/run_tables.hpp"
#include "tools/analysis/report/phrases.hpp"
#include "tools/analysis/report/summary.hpp"

namespace uvasim::report {
namespace {

using html::Document;

void add_outcome(Document& document, const Result& result, const Profile& profile) {
  document.start_section("");
  if (const std::string problems = format_problems(result); !problems.empty()) {
    document.add("problems", {{"text", problems}});
  }
  for (const std::string& text : {result.inconclusive, result.bottleneck}) {
    if (!text.empty()) document.add(view::Paragraph{text});
  }
  for (const std::string& note : result.notes) document.add(view::Paragraph{note});
  document.add_hints(hints_for(result, profile));
}

void add_time(Document& document, const Result& result, const Profile& profile) {
  const bool is_timed = !result.functional && result.time > Time{};
  document.start_section("Timeline");
  if (is_timed) document.add("timeline", html::timeline_figure(result, profile));

  document.start_section(is_timed ? breakdown_title(result) : "Steps");
  if (is_timed) {
    document.add("bars", html::breakdown_figure(result));
    html::Json parts = html::busiest_parts_figure(result, profile);
    if (!parts["rows"].empty()) document.add("bars", std::move(parts));
  }
  document.add_unless_empty(html::steps_table(result));
}

void add_memory(Document& document, const Result& result, const Profile& profile) {
  const auto note_those_left_out = [&](std::size_t shown) {
    document.add(view::Paragraph{fmt::format("These are the first {} of {} allocations.", shown,
                                             with_commas(profile.allocations))});
  };
  const bool has_many = profile.allocations > profile.mappings.size();
  document.start_section("Cost per buffer");
  document.add_unless_empty(html::buffers_table(result, profile));

  document.start_section("Where pages lived");
  if (!profile.residencies.empty() && !result.functional && result.time > Time{}) {
    document.add("residency", html::residency_figure(result, profile));
    if (profile.has_more_residencies) note_those_left_out(profile.residencies.size());
  }

  document.start_section("Address spaces");
  if (profile.mappings.empty()) return;
  document.add("address_map", html::address_figure(profile));
  if (has_many) note_those_left_out(profile.mappings.size());
}

void add_kernels(Document& document, const Result& result, const Profile& profile) {
  document.start_section("Cost per line");
  document.add_unless_empty(html::kernels_table(result, profile));
  html::Json code = html::code_figure(result, profile);
  if (!code["kernels"].empty()) document.add("code", std::move(code));
}

}  // namespace

void write_html(std::ostream& out, const Result& result, const Profile& profile) {
  Document document(result.name, fmt::format("{}, design {}: {}", result.platform, result.design,
                                             verdict(result)));
  add_outcome(document, result, profile);
  add_time(document, result, profile);
  document.start_section("Topology");
  document.add("topology", html::topology_figure(result, profile));
  add_memory(document, result, profile);
  add_kernels(document, result, profile);
  for (const view::Section& section : result.sections) document.add(section);
  document.start_section("Statistics");
  document.add_unless_empty(html::statistics_table(result));
  document.start_section("Settings");
  document.add_unless_empty(html::settings_table(result));
  std::move(document).write(out);
}

}  // namespace uvasim::report
