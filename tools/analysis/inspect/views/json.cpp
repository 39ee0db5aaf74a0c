#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <ostream>

#include "tools/analysis/inspect/views/access_text.hpp"
#include "tools/analysis/inspect/views/lane_text.hpp"
#include "tools/analysis/inspect/views/occupancy.hpp"
#include "tools/analysis/report/json_values.hpp"

namespace uvasim::inspect {
namespace {

using Json = nlohmann::ordered_json;

Json occupancy_json(const Occupancy& occupancy) {
  return {{"threads", occupancy.threads},      {"registers", occupancy.thread_registers},
          {"blocks_per_sm", occupancy.blocks}, {"warps_per_sm", occupancy.warps},
          {"occupancy", occupancy.fraction},   {"limited_by", occupancy.limited_by()}};
}

/// An entry for each lane, null where it takes no part.
template <class Convert>
Json lanes_json(simt::LaneMask lanes, Convert convert) {
  Json json(simt::warp_size, nullptr);
  for_each_bit(lanes, [&](unsigned lane) { json[lane] = convert(lane); });
  return json;
}

Json register_json(const RegisterValue& value) {
  return lanes_json(value.lanes, [&](unsigned lane) { return format_lane(value, lane); });
}

Json access_json(const AccessShape& access) {
  Json json{{"space", name_of(access.space)},
            {"kind", name_of(access.kind)},
            {"lane_bytes", access.lane_bytes},
            {"buffer", access.mapping.buffer}};
  if (access.space == simt::Space::global) {
    json.update(
        {{"sectors", access.sectors}, {"lines", access.lines.size()}, {"pages", access.pages}});
  }
  if (access.space == simt::Space::shared) json["passes"] = access.passes;
  json["addresses"] = lanes_json(
      access.lanes, [&](unsigned lane) { return fmt::format("{:#x}", access.addresses[lane]); });
  return json;
}

Json step_json(const WarpStep& step) {
  Json json{{"step", step.number},
            {"ptx_line", step.ptx_line},
            {"source_file", step.source_file},
            {"source_line", step.source_line},
            {"text", step.text},
            {"lanes", lane_map(step)},
            {"diverges", step.parting != 0},
            {"reconverges", step.reconverges}};
  for (const RegisterValue& value : step.results)
    json["results"][value.name] = register_json(value);
  if (step.access) json["access"] = access_json(*step.access);
  return json;
}

}  // namespace

void write_json(std::ostream& out, const WarpTrace& trace) {
  const WarpTotals& totals = trace.totals;
  Json json{{"kernel", trace.kernel},
            {"block", {trace.block.x, trace.block.y, trace.block.z}},
            {"warp", trace.choice.warp},
            {"finished", trace.has_finished},
            {"totals",
             {{"instructions", totals.instructions},
              {"mean_active_lanes", totals.mean_active_lanes()},
              {"divergent_branches", totals.divergent_branches},
              {"global_accesses", totals.global_accesses},
              {"sectors", totals.sectors},
              {"shared_accesses", totals.shared_accesses},
              {"shared_passes", totals.shared_passes}}},
            {"steps", Json::array()}};
  for (const WarpStep& step : trace.steps) json["steps"].push_back(step_json(step));
  if (trace.next_step) json["next_step"] = *trace.next_step;
  for (const auto& [name, value] : trace.registers) json["registers"][name] = register_json(value);
  report::write_document(out, json);
}

void write_json(std::ostream& out, const OccupancyQuestion& question) {
  const Occupancy occupancy = occupancy_at(question, question.kernel.block_threads);
  const std::vector<Occupancy> sizes = occupancy_by_block_size(question);
  Json json = occupancy_json(occupancy);
  if (!question.kernel.name.empty()) json["kernel"] = question.kernel.name;
  json["registers_estimated"] = question.registers_are_estimated;
  json["shared_bytes"] = question.kernel.shared_bytes;
  json["sms"] = question.groups.sms();
  if (const std::uint32_t blocks = question.kernel.cluster_blocks; blocks > 1) {
    json["cluster_blocks"] = blocks;
    json["resident_clusters"] = question.groups.room_for(blocks, occupancy.blocks);
  }
  for (const Occupancy::Limit& limit : occupancy.limits) {
    json["limits"][std::string(limit.resource)] = {
        {"per_sm", limit.of_sm}, {"per_block", limit.of_block}, {"blocks", limit.blocks}};
  }
  json["best_threads"] = best_of(sizes).blocks > 0 ? best_of(sizes).threads : 0;
  for (const Occupancy& size : sizes) json["block_sizes"].push_back(occupancy_json(size));
  report::write_document(out, json);
}

}  // namespace uvasim::inspect
