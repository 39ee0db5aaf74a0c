#include "tools/analysis/report/html/run_tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tools/analysis/report/html/cells.hpp"

namespace uvasim::report::html {

view::Table steps_table(const Result& result) {
  constexpr std::size_t most_rows = 500;
  std::vector<StepGroup> groups = group_steps(result.steps);
  std::ranges::stable_sort(groups, std::greater(), &StepGroup::time);
  view::Table table{
      {{"step"}, {""}, {"bytes", true}, {"first start", true}, {"time", true}, {"rate", true}}};
  for (const StepGroup& group : groups) {
    if (table.rows.size() == most_rows) {
      table.rows.push_back(
          {{"…", with_commas(groups.size() - most_rows) + " shorter ones", "", "", "", ""}});
      break;
    }
    table.rows.push_back({{group.first->op, label_of(group), bytes_cell(group.bytes),
                           result.functional ? "" : format_time(group.first->start),
                           time_cell(group.time), rate_of(group)}});
  }
  return table;
}

view::Table buffers_table(const Result& result, const Profile& profile) {
  view::Table table{{{"buffer"},
                     {"memory"},
                     {"size", true},
                     {"copies and fills", true},
                     {"their bytes", true},
                     {"by DMA", true},
                     {"transfer time", true},
                     {"migrated", true},
                     {"evicted", true},
                     {"CPU accesses", true},
                     {"GPU sectors", true},
                     {"excess", true},
                     {"remote", true}}};
  for (const BufferCost& buffer : profile.buffers) {
    const BufferCost::Use& use = buffer.use;
    table.rows.push_back(
        {{buffer.name, fmt::format("{}", fmt::join(buffer.memories, ", ")),
          format_bytes(buffer.bytes), count_cell(use.copies), bytes_cell(use.copied_bytes),
          bytes_cell(use.dma_bytes), result.functional ? "" : time_cell(use.transfer_time),
          bytes_cell(use.migrated_bytes), bytes_cell(use.evicted_bytes),
          count_cell(use.cpu_accesses), count_cell(use.sectors.all),
          share_cell(use.sectors.excess, use.sectors.all),
          share_cell(use.remote_sectors, use.sectors.all)}});
  }
  return table;
}

view::Table kernels_table(const Result& result, const Profile& profile) {
  view::Table table{{{"kernel"},
                     {"launches", true},
                     {"blocks", true},
                     {"time", true},
                     {"warp instructions", true},
                     {"active lanes", true},
                     {"sectors", true},
                     {"excess", true}}};
  for (const KernelCost& kernel : profile.kernels) {
    const KernelCost::Use& use = kernel.use;
    const std::string lanes =
        use.warp_instructions == 0
            ? ""
            : fmt::format("{:.1f}", ratio_of(use.thread_instructions, use.warp_instructions));
    table.rows.push_back(
        {{kernel.name, count_cell(use.launches), count_cell(use.blocks),
          result.functional ? "" : time_cell(use.time), count_cell(use.warp_instructions), lanes,
          count_cell(use.sectors.all), share_cell(use.sectors.excess, use.sectors.all)}});
  }
  return table;
}

view::Table statistics_table(const Result& result) {
  view::Table table{{{"statistic"}, {"value", true}, {"meaning"}}};
  for (const Statistic& statistic : result.stats) {
    const Counter* count = std::get_if<Counter>(&statistic.value);
    const std::string value = count != nullptr
                                  ? count_cell(*count)
                                  : time_cell(from_nanoseconds(std::get<double>(statistic.value)));
    if (!value.empty()) table.rows.push_back({{statistic.name, value, statistic.meaning}});
  }
  return table;
}

view::Table settings_table(const Result& result) {
  view::Table table{{{"setting"}, {"value"}}};
  for (const ResolvedSetting& setting : result.config) {
    table.rows.push_back({{setting.path, format_setting(setting.kind, setting.value)}});
  }
  return table;
}

}  // namespace uvasim::report::html
