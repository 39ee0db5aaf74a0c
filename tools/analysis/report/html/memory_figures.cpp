#include <fmt/format.h>

#include "tools/analysis/report/html/run_figures.hpp"

namespace uvasim::report::html {
namespace {

/// Runs of equal cells, each as its first interval, its end, the processor and its share.
Json stripe_json(const std::vector<Residency::Cell>& cells) {
  Json runs = Json::array();
  for (std::size_t first = 0, end = 0; first < cells.size(); first = end) {
    const Residency::Cell cell = cells[first];
    while (end < cells.size() && cells[end] == cell) ++end;
    if (cell.eighths == 0) continue;
    runs.push_back({first, end, cell.processor == Residency::Cell::duplicated ? -1 : cell.processor,
                    static_cast<double>(cell.eighths) / Residency::Cell::whole});
  }
  return runs;
}

Json view_json(const Mapping::View& view) {
  constexpr std::array<const char*, 6> reaches{"",       "unmapped",      "local",
                                               "mapped", "shared_tables", "migrates"};
  if (view.reach == Mapping::Reach::absent) return nullptr;
  return {{"reach", reaches.at(static_cast<std::size_t>(view.reach))},
          {"address", fmt::format("{:#x}", view.address)},
          {"bus", view.bus_address ? fmt::format("{:#x}", *view.bus_address) : ""}};
}

}  // namespace

Json residency_figure(const Result& result, const Profile& profile) {
  const auto band = [](const Residency& each) -> Json {
    return {{"name", each.name},
            {"memory", each.memory},
            {"bytes", each.bytes},
            {"stripes", list_json(each.stripes, stripe_json)}};
  };
  return {{"time", to_nanoseconds(result.time)},
          {"interval", to_nanoseconds(profile.timeline.interval)},
          {"processors", profile.processors},
          {"bands", list_json(profile.residencies, band)}};
}

Json address_figure(const Profile& profile) {
  const auto mapping = [](const Mapping& each) -> Json {
    return {{"name", each.name},           {"process", each.process},
            {"memory", each.memory},       {"bytes", each.bytes},
            {"page_size", each.page_size}, {"views", list_json(each.views, view_json)}};
  };
  return {{"processors", profile.processors}, {"mappings", list_json(profile.mappings, mapping)}};
}

}  // namespace uvasim::report::html
