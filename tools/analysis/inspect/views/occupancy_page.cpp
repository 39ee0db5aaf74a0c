#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>

#include "tools/analysis/inspect/views/occupancy.hpp"
#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::inspect {
namespace {

std::string in_words(std::string_view resource) {
  return boost::replace_all_copy(std::string(resource), "_", " ");
}

std::string limits_in_words(const Occupancy& occupancy) {
  return in_words(list_of(occupancy.limited_by()));
}

std::string percent_of(const Occupancy& occupancy) {
  return fmt::format("{:.3g}%", 100 * occupancy.fraction);
}

std::string describe_block(const OccupancyQuestion& question, const Occupancy& occupancy) {
  return fmt::format("A block has {}, {}{} a thread and {} of shared memory.",
                     count_of(occupancy.threads, "thread"),
                     count_of(occupancy.thread_registers, "register"),
                     question.registers_are_estimated ? " (estimated)" : "",
                     count_of(question.kernel.shared_bytes, "byte"));
}

std::string describe_residents(const OccupancyQuestion& question, const Occupancy& occupancy) {
  if (occupancy.thread_registers > question.sm.max_thread_registers) {
    return fmt::format("No block fits: a thread may have {} registers.",
                       question.sm.max_thread_registers);
  }
  if (occupancy.blocks == 0) {
    return fmt::format("No block fits, for lack of {}.", limits_in_words(occupancy));
  }
  return fmt::format("An SM holds {} and {} of {} warps: occupancy {}, limited by {}.",
                     count_of(occupancy.blocks, "block"), occupancy.warps, question.sm.max_warps,
                     percent_of(occupancy), limits_in_words(occupancy));
}

view::Section answer_section(const OccupancyQuestion& question, const Occupancy& occupancy) {
  view::Table limits{
      {{"Resource"}, {"an SM has", true}, {"a block takes", true}, {"room for", true}}};
  for (const Occupancy::Limit& limit : occupancy.limits) {
    limits.rows.push_back({{in_words(limit.resource), std::to_string(limit.of_sm),
                            std::to_string(limit.of_block), std::to_string(limit.blocks)},
                           limit.blocks == occupancy.blocks});
  }

  const gpu::SmSettings& sm = question.sm;
  std::string notes = fmt::format(
      "A warp gets registers in lots of {} from its scheduler's {}. A block gets shared memory in "
      "lots of {} bytes{}.",
      sm.register_unit, sm.registers / sm.schedulers, sm.shared_unit,
      sm.shared_reserved == 0 ? ""
                              : fmt::format(", with {} more for the system", sm.shared_reserved));
  const std::uint64_t together = question.kernel.cluster_blocks;
  const std::uint64_t clusters = question.groups.room_for(together, occupancy.blocks);
  if (together > 1) {
    notes += fmt::format(" Each cluster needs {} SMs of one group, so the GPU holds {}.", together,
                         count_of(clusters, "cluster"));
  }
  if (const std::uint64_t wave = clusters * together; wave > 0 && question.kernel.blocks > 0) {
    notes += fmt::format(" The grid has {} and the GPU holds {}, so it runs in {}.",
                         count_of(question.kernel.blocks, "block"), wave,
                         count_of(ceil_div(question.kernel.blocks, wave), "wave"));
  }
  return {
      "",
      {view::Paragraph{describe_block(question, occupancy)},
       view::Paragraph{describe_residents(question, occupancy)}, limits, view::Paragraph{notes}}};
}

view::Section sizes_section(const OccupancyQuestion& question, const Occupancy& chosen) {
  std::vector<Occupancy> sizes = occupancy_by_block_size(question);
  const Occupancy best = best_of(sizes);
  const auto place = std::ranges::lower_bound(sizes, chosen.threads, {}, &Occupancy::threads);
  if (place == sizes.end() || place->threads != chosen.threads) sizes.insert(place, chosen);

  view::Table table{
      {{"Threads"}, {"blocks", true}, {"warps", true}, {"occupancy", true}, {"limited by"}}};
  view::Plot plot{"Threads in a block", "Resident warps", false, {{"warps"}}};
  for (const Occupancy& size : sizes) {
    table.rows.push_back({{std::to_string(size.threads), std::to_string(size.blocks),
                           std::to_string(size.warps), percent_of(size), limits_in_words(size)},
                          size.threads == chosen.threads});
    plot.series.front().points.emplace_back(size.threads, size.warps);
  }
  view::Section section{"By block size", {std::move(plot), std::move(table)}};
  if (best.blocks > 0) {
    section.say(fmt::format("The largest block with the best occupancy, {}, has {} threads.",
                            percent_of(best), best.threads));
  }
  return section;
}

}  // namespace

view::Page occupancy_page(const OccupancyQuestion& question) {
  const Occupancy occupancy = occupancy_at(question, question.kernel.block_threads);
  const std::string& name = question.kernel.name;
  return {fmt::format("Occupancy{} on {}", name.empty() ? "" : " of " + name, question.gpu),
          {answer_section(question, occupancy), sizes_section(question, occupancy)}};
}

}  // namespace uvasim::inspect
