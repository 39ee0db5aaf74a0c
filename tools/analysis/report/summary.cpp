#include "tools/analysis/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "tools/analysis/report/digest.hpp"
#include "tools/analysis/report/phrases.hpp"
#include "tools/analysis/report/terminal_text.hpp"
#include "tools/analysis/report/view_text.hpp"

namespace uvasim::report {
namespace {

using enum Table::Align;

// With the headings and the space between sections, these add up to one screen.
constexpr std::size_t max_step_rows = 10;
constexpr std::size_t max_share_rows = 5;
constexpr std::size_t max_link_rows = 4;
constexpr std::size_t max_hit_rate_rows = 5;
constexpr std::size_t max_bottleneck_rows = 3;
constexpr std::size_t max_note_rows = 2;

constexpr int bar_width = 30;

/// Keeps the heaviest items in their order, leaving a row to speak for the others, and returns
/// those others.
template <class Item, class Weight>
std::vector<Item> keep_heaviest(std::vector<Item>& items, std::size_t rows, Weight weight) {
  if (items.size() <= rows) return {};
  std::vector<std::size_t> order(items.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return weight(items[i]); });
  std::sort(order.begin(), order.begin() + static_cast<std::ptrdiff_t>(rows - 1));
  std::vector<Item> kept;
  std::vector<Item> others;
  for (const std::size_t i : order) (kept.size() + 1 < rows ? kept : others).push_back(items[i]);
  items = std::move(kept);
  return others;
}

std::string heading_section(const Result& result) {
  const std::string machine =
      fmt::format(" on {}, design {}", elide(result.platform, 24), elide(result.design, 20));
  return fmt::format("{}{}\n{}\n", elide(result.name, screen_width - width_of(machine)), machine,
                     elide(verdict(result), screen_width));
}

std::string steps_section(const Result& result) {
  std::vector<StepGroup> groups = group_steps(result.steps);
  if (groups.empty()) return "";
  const auto others = keep_heaviest(groups, max_step_rows, [](const StepGroup& group) {
    return std::pair(group.time, group.count);
  });

  Table table({left, left, right, right, right, right});
  const auto add = [&](std::vector<std::string> row) {
    if (result.functional) row.resize(3);
    table.add(std::move(row));
  };
  add({"Steps", "", "bytes", "start", "time", "rate"});
  for (const StepGroup& group : groups) {
    add({"  " + group.first->op, label_of(group), group.bytes > 0 ? format_bytes(group.bytes) : "",
         format_time(group.first->start), format_time(group.time), rate_of(group)});
  }
  if (!others.empty()) {
    StepGroup rest;
    for (const StepGroup& group : others) {
      rest.count += group.count;
      rest.time += group.time;
    }
    add({"  ...", count_of(rest.count, "other step"), "", "", format_time(rest.time)});
  }
  return table.text();
}

std::string time_section(const Result& result) {
  std::vector<TimeShare> shares = result.breakdown;
  std::erase_if(shares, [](const TimeShare& share) {
    return share.time <= Time{} || share.activity == Activity::warm_up;
  });
  if (result.functional || shares.empty()) return "";
  const auto others =
      keep_heaviest(shares, max_share_rows, [](const TimeShare& share) { return share.time; });

  Table table({left, right, right, left});
  const auto add = [&](std::string_view label, Time time) {
    const double fraction = fraction_of(time, result.window());
    table.add({fmt::format("  {}", label), format_time(time), percent(fraction),
               std::string(std::lround(fraction * bar_width), '#')});
  };
  for (const TimeShare& share : shares) add(describe(share.activity), share.time);
  Time rest{};
  for (const TimeShare& other : others) rest += other.time;
  if (!others.empty()) add("everything else", rest);
  return breakdown_title(result) + "\n" + table.text();
}

std::string links_section(const Result& result) {
  const auto traffic = [](const LinkUse& link) {
    return link.upstream_bytes + link.downstream_bytes;
  };
  std::vector<LinkUse> links = result.links;
  std::erase_if(links, [&](const LinkUse& link) { return traffic(link) == 0; });
  if (links.empty()) return "";
  const auto others = keep_heaviest(links, max_link_rows, traffic);

  const auto timed = [&](const std::string& text) { return result.functional ? "" : text; };
  const auto busy = [&](Time time) { return timed(percent(fraction_of(time, result.window()))); };
  Table table({left, left, right, right, right, right});
  table.add({"Links", "", "down", timed("busy"), "up", timed("busy")});
  for (const LinkUse& link : links) {
    table.add({"  " + link.name, link.description, format_bytes(link.downstream_bytes),
               busy(link.downstream_busy), format_bytes(link.upstream_bytes),
               busy(link.upstream_busy)});
  }
  if (!others.empty()) table.add({"  ...", count_of(others.size(), "quieter link")});
  return table.text();
}

std::string hit_rates_section(const Result& result) {
  constexpr std::size_t owner_width = 10;
  std::vector<std::string> lines;
  std::string owner;
  for (const HitRate& rate : hit_rates(result.stats)) {
    const std::string entry =
        fmt::format("  {} {}", rate.part, percent(ratio_of(rate.hits, rate.lookups)));
    if (rate.owner != owner || width_of(lines.back() + entry) > screen_width) {
      lines.push_back(
          fmt::format("  {:<6}", rate.owner == owner ? "" : elide(rate.owner, owner_width)));
    }
    lines.back() += entry;
    owner = rate.owner;
  }
  if (lines.empty()) return "";
  if (lines.size() > max_hit_rate_rows) {
    lines.resize(max_hit_rate_rows);
    lines.back() = "  ...     the others are in the JSON result";
  }
  for (std::string& line : lines) line = elide(line, screen_width);
  return fmt::format("Hit rates\n{}\n", fmt::join(lines, "\n"));
}

std::string closing_section(const Result& result) {
  std::string text = result.functional ? "" : paragraph(result.bottleneck, max_bottleneck_rows);
  if (!result.notes.empty()) {
    text += paragraph(fmt::format("Note: {}", fmt::join(result.notes, " ")),
                      max_note_rows + (result.unfelt.empty() ? 0 : result.notes.size() + 1));
  }
  return text;
}

}  // namespace

std::string format_summary(const Result& result) {
  std::string text = heading_section(result);
  for (const auto section :
       {steps_section, time_section, links_section, hit_rates_section, closing_section}) {
    if (const std::string lines = section(result); !lines.empty()) text += "\n" + lines;
  }
  for (const view::Section& section : result.sections) text += "\n" + format_section(section);
  return text;
}

}  // namespace uvasim::report
