#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "sim/ptx/simt/index_text.hpp"
#include "tools/analysis/inspect/views/access_text.hpp"
#include "tools/analysis/inspect/views/lane_text.hpp"
#include "tools/analysis/report/source_lines.hpp"

namespace uvasim::inspect {
namespace {

class StepLister {
 public:
  explicit StepLister(const WarpTrace& trace) : show_(trace.choice.show), sources_(trace.ptx_file) {
    lines_.push_back({fmt::format("{:>5} {:32} {}", "step", "lanes 0 to 31",
                                  show_ == Show::source ? "source" : "line instruction")});
    for (const WarpStep& step : trace.steps) add(step);
  }

  view::Listing listing() const { return {lines_}; }

 private:
  void remark(const std::string& text, bool is_marked = false) {
    lines_.push_back({"        " + text, is_marked});
  }

  void add(const WarpStep& step) {
    if (step.reconverges) {
      remark(fmt::format("reconverges: {} together again", format_lanes(step.path)), true);
    } else if (step.changes_path) {
      remark(fmt::format("changes path: the turn of {}", format_lanes(step.path)), true);
    }
    if (step.starts_row) add_row(step);
    if (step.access) {
      for (const std::string& line : describe_access(*step.access, show_ == Show::memory))
        remark(line);
    }
    for (const RegisterValue& value : step.results) {
      if (show_ == Show::ptx) remark(fmt::format("{} = {}", value.name, format_value(value)));
    }
    if (step.waits) remark("waits for other threads");
    if (step.parting == 0) return;
    remark(fmt::format("diverges: taken by {}; the paths {}", format_lanes(step.parting),
                       describe_join(step)),
           true);
  }

  std::string describe_join(const WarpStep& step) const {
    if (step.join_line == 0) return "never join";
    if (show_ == Show::source && step.join_source_line != 0)
      return fmt::format("join at line {}", step.join_source_line);
    return fmt::format("join at PTX line {}", step.join_line);
  }

  /// "add.cu:3  c[i] = a[i];"
  std::string describe_source(const WarpStep& step) {
    std::string text = sources_.at(step.source_file, step.source_line);
    text.erase(0, text.find_first_not_of(" \t"));
    return fmt::format("{}:{}{}{}", std::filesystem::path(step.source_file).filename().string(),
                       step.source_line, text.empty() ? "" : "  ", text);
  }

  void add_row(const WarpStep& step) {
    const std::string source = step.source_line != 0 ? describe_source(step) : "";
    if (show_ == Show::source && !source.empty()) {
      const WarpStep whole_path{.live = step.live, .active = step.path};
      lines_.push_back({fmt::format("{:5} {} {}", step.number, lane_map(whole_path), source)});
      return;
    }
    if (!source.empty() && std::exchange(last_source_, source) != source) {
      lines_.push_back({"// " + source});
    }
    lines_.push_back(
        {fmt::format("{:5} {} {:4} {}", step.number, lane_map(step), step.ptx_line, step.text)});
  }

  Show show_;
  report::SourceLines sources_;
  std::string last_source_;
  std::vector<view::Listing::Line> lines_;
};

view::Section steps_section(const WarpTrace& trace) {
  view::Section section;
  section.say(
      fmt::format("Threads {} to {}, on {}. A lane runs (#), fails the guard (-), is on another "
                  "path (.) or has no live thread (x).",
                  format_index(trace.first_thread), format_index(trace.last_thread), trace.device));
  if (trace.steps.empty()) {
    section.say(fmt::format("There is nothing to show from step {} on.", trace.choice.first_step));
    return section;
  }
  const auto has_source = [](const WarpStep& step) { return step.source_line != 0; };
  if (trace.choice.show == Show::source && std::ranges::none_of(trace.steps, has_source)) {
    section.say("This PTX names no source lines; nvcc adds them with -lineinfo.");
  }
  section.blocks.emplace_back(StepLister(trace).listing());
  if (trace.next_step) section.say(fmt::format("To go on, add --from {}.", *trace.next_step));
  return section;
}

view::Section registers_section(const WarpTrace& trace) {
  view::Table table{{{"Lane", true}}};
  for (const std::string& name : trace.choice.registers) table.columns.push_back({name, true});
  for (unsigned lane = 0; lane < simt::warp_size; ++lane) {
    std::vector<std::string> cells{std::to_string(lane)};
    for (const std::string& name : trace.choice.registers) {
      const RegisterValue& value = trace.registers.at(name);
      cells.push_back((value.lanes >> lane & 1) != 0 ? format_lane(value, lane) : "-");
    }
    table.rows.push_back({std::move(cells)});
  }
  return {fmt::format("Registers after step {}",
                      trace.next_step ? *trace.next_step - 1 : trace.totals.instructions),
          {std::move(table)}};
}

view::Section totals_section(const WarpTrace& trace) {
  const WarpTotals& totals = trace.totals;
  const auto row = [](std::string name, std::uint64_t count) {
    return view::Table::Row{{std::move(name), std::to_string(count)}};
  };
  const view::Table table{
      {{trace.has_finished ? "In the warp's whole life" : "Until the run ended"}, {"", true}},
      {row("instructions", totals.instructions),
       {{"mean active lanes", fmt::format("{:.1f}", totals.mean_active_lanes())}},
       row("divergent branches", totals.divergent_branches),
       row("global accesses", totals.global_accesses),
       row("sectors", totals.sectors),
       row("shared accesses", totals.shared_accesses),
       row("shared passes", totals.shared_passes)}};
  return {"", {table}};
}

}  // namespace

view::Page warp_page(const WarpTrace& trace) {
  view::Page page{fmt::format("Warp {} of block {} of {}", trace.choice.warp,
                              format_index(trace.block), trace.kernel),
                  {steps_section(trace)}};
  if (!trace.registers.empty()) page.sections.push_back(registers_section(trace));
  page.sections.push_back(totals_section(trace));
  return page;
}

}  // namespace uvasim::inspect
