#include "sim/base/result/miss_curves.hpp"

#include <fmt/format.h>

#include <map>
#include "sim/base/text.hpp"

namespace uvasim {
namespace {

using MissesByEntries = std::map<std::uint64_t, Counter>;

view::Section miss_curve_section(const std::string& tlb, const MissesByEntries& curve) {
  const Counter fewest = curve.rbegin()->second;
  view::Table table{{{"entries", true}, {"misses", true}}};
  view::Plot plot{"entries", "misses", true, {{tlb}}};
  std::optional<Counter> last;
  for (const auto& [entries, misses] : curve) {
    plot.series.front().points.emplace_back(entries, misses);
    if (last == fewest) break;
    if (last != misses) table.rows.push_back({{std::to_string(entries), std::to_string(misses)}});
    last = misses;
  }
  return {fmt::format("Misses of {} at other sizes, fully associative", tlb),
          {std::move(table), std::move(plot)}};
}

}  // namespace

void add_miss_curves(Result& result) {
  constexpr std::string_view infix = ".miss_curve.";
  std::map<std::string, MissesByEntries> curves;
  for (const Statistic& statistic : result.stats) {
    const std::string& name = statistic.name;
    const std::size_t at = name.rfind(infix);
    const auto entries = at != name.npos ? to_number(name.substr(at + infix.size())) : std::nullopt;
    const auto* misses = std::get_if<Counter>(&statistic.value);
    if (entries && misses != nullptr) curves[name.substr(0, at)][*entries] = *misses;
  }
  for (const auto& [tlb, curve] : curves) result.sections.push_back(miss_curve_section(tlb, curve));
}

}  // namespace uvasim
