#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tools/analysis/report/terminal_text.hpp"
#include "tools/analysis/sweep/difference.hpp"

namespace uvasim::sweep {
namespace {

constexpr std::size_t longest_list = 12;
constexpr std::string_view absent = "-";

/// A result's JSON has its settings in base units, and does not say which.
SettingKind kind_of(const std::string& path, const scenario::SettingsCatalogue& catalogue) {
  const std::string key = path.substr(path.find('.') + 1);
  const SettingInfo* setting = catalogue.find_in_hardware(key);
  if (path.starts_with("driver.")) setting = find_setting(catalogue.driver, key);
  if (path.starts_with("sim.")) setting = find_setting(catalogue.sim, key);
  return setting != nullptr && !path.starts_with("params.") ? setting->kind : SettingKind::count;
}

struct SettingText {
  SettingKind kind;

  std::string operator()(bool flag) const { return format_setting(kind, flag); }
  std::string operator()(const std::string& text) const { return text; }
  template <class Number>
  std::string operator()(Number number) const {
    const auto amount = static_cast<double>(number);
    switch (kind) {
      case SettingKind::time:
      case SettingKind::latency: return format_setting(kind, from_nanoseconds(amount));
      case SettingKind::frequency: return format_setting(kind, Frequency{amount});
      case SettingKind::bandwidth: return format_setting(kind, Bandwidth{amount});
      default: return format_setting(kind, number);
    }
  }
};

std::string amount_text(const std::optional<double>& amount, bool is_time, bool is_size) {
  if (!amount) return std::string(absent);
  if (*amount < 0 || *amount > 0x1p53) return fmt::format("{}", *amount);
  if (is_time) return format_time(from_nanoseconds(*amount));
  return is_size ? format_bytes(static_cast<std::uint64_t>(*amount)) : fmt::format("{}", *amount);
}

std::string ratio_text(const Change<double>& change) {
  if (change.a.value_or(0) <= 0 || !change.b) return {};
  const double ratio = *change.b / *change.a;
  if (ratio >= 2) return fmt::format("{:.{}f}x", ratio, ratio < 100 ? 1 : 0);
  if (std::abs(ratio - 1) < 5e-4) return ratio > 1 ? "+<0.1%" : "-<0.1%";
  return fmt::format("{:+.1f}%", (ratio - 1) * 100);
}

double gap(const Change<double>& it) { return std::abs(it.b.value_or(0) - it.a.value_or(0)); }

/// Of the larger value. A count that goes from 0 to 1 matters less than one that goes to 1000.
double relative_gap(const Change<double>& it) {
  constexpr double noise = 10;
  return gap(it) / (std::max(it.a.value_or(0), it.b.value_or(0)) + noise);
}

class DifferencePrinter {
 public:
  explicit DifferencePrinter(bool in_full) : in_full_(in_full) {}

  void add_settings(std::vector<Change<StoredResult::Setting>> changes,
                    const scenario::SettingsCatalogue& catalogue) {
    // The platform, the design and the params explain the rest; a node that only one has does not.
    const auto rank = [](const auto& it) {
      return std::tuple(contains(it.name, "."), !it.name.starts_with("params."), !it.a || !it.b);
    };
    std::ranges::stable_sort(changes, {}, rank);
    Lines lines;
    for (const auto& change : changes) {
      const SettingText spell{kind_of(change.name, catalogue)};
      const auto side = [&](const auto& it) {
        return it ? std::visit(spell, *it) : std::string(absent);
      };
      lines.push_back({change.name, side(change.a), side(change.b)});
    }
    if (lines.empty()) text_ += "\nThe settings are the same.\n";
    add_table("Settings", lines, 2 * longest_list);
  }

  void add_outcome(const Difference& difference) {
    Lines lines;
    std::string sentences;
    for (const Change<std::string>& change : difference.verdicts) {
      if (change.name == "status") {
        lines.push_back({change.name, *change.a, *change.b});
        continue;
      }
      if (change.a) sentences += report::paragraph("A: " + *change.a, 3);
      if (change.b) sentences += report::paragraph("B: " + *change.b, 3);
    }
    for (const Change<double>& change : difference.totals) lines.push_back(line_of(change, false));
    const std::size_t before = text_.size();
    add_table("Outcome", lines);
    if (!sentences.empty()) text_ += "\n" + sentences;
    add_amounts("Where the time went", difference.breakdown, true);
    add_amounts("Steps", difference.steps, true);
    add_amounts("Statistics", difference.stats, false);
    if (text_.size() == before) text_ += "\nThe outcomes are the same.\n";
  }

  const std::string& text() const { return text_; }

 private:
  using Lines = std::vector<std::vector<std::string>>;

  static std::vector<std::string> line_of(const Change<double>& change, bool is_time) {
    const bool has_time_unit = !is_time && change.name.ends_with("_ns");
    const auto side = [&](const std::optional<double>& it) {
      return amount_text(it, is_time || has_time_unit, change.name.ends_with("bytes"));
    };
    return {change.name, side(change.a), side(change.b), ratio_text(change)};
  }

  void add_amounts(const std::string& title, std::vector<Change<double>> changes, bool are_times) {
    std::ranges::stable_sort(changes, std::greater(), are_times ? gap : relative_gap);
    Lines lines;
    for (const Change<double>& change : changes) lines.push_back(line_of(change, are_times));
    add_table(title, lines);
  }

  void add_table(const std::string& title, const Lines& lines, std::size_t most = longest_list) {
    if (lines.empty()) return;
    using Align = report::Table::Align;
    report::Table table({Align::left, Align::right, Align::right, Align::right});
    table.add({title, "A", "B"});
    const std::size_t shown = in_full_ ? lines.size() : std::min(lines.size(), most);
    for (std::size_t i = 0; i < shown; ++i) {
      std::vector<std::string> cells = lines[i];
      cells.front().insert(0, "  ");
      table.add(std::move(cells));
    }
    text_ += "\n" + table.text(std::max(table.natural_width(), report::screen_width));
    if (shown < lines.size()) {
      text_ += fmt::format("  and {} more, which --all shows\n", lines.size() - shown);
    }
  }

  bool in_full_;
  std::string text_;
};

}  // namespace

std::string format_difference(const Difference& difference,
                              const scenario::SettingsCatalogue& catalogue, bool in_full) {
  DifferencePrinter printer(in_full);
  printer.add_settings(difference.settings, catalogue);
  printer.add_outcome(difference);
  return printer.text();
}

}  // namespace uvasim::sweep
