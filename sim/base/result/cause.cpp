#include "sim/base/result/cause.hpp"

#include <algorithm>
#include <array>

namespace uvasim {
namespace {

struct LimitRow {
  Limit limit;
  std::string_view id;
  LimitKind kind;
};

constexpr std::array<LimitRow, limit_count> limit_rows{{
    {Limit::page_requests, "page_requests", LimitKind::service},
    {Limit::gpu_faults, "gpu_faults", LimitKind::service},
    {Limit::thrashing, "thrashing", LimitKind::service},
    {Limit::walkers, "walkers", LimitKind::bandwidth},
    {Limit::link, "link", LimitKind::bandwidth},
    {Limit::direct_link, "direct_link", LimitKind::bandwidth},
    {Limit::request_rate, "request_rate", LimitKind::bandwidth},
    {Limit::peer_reads, "peer_reads", LimitKind::bandwidth},
    {Limit::dram_bandwidth, "dram_bandwidth", LimitKind::bandwidth},
    {Limit::dram_rows, "dram_rows", LimitKind::bandwidth},
    {Limit::cache, "cache", LimitKind::bandwidth},
    {Limit::atomics, "atomics", LimitKind::bandwidth},
    {Limit::dma_channel, "dma_channel", LimitKind::bandwidth},
    {Limit::stage, "stage", LimitKind::bandwidth},
    {Limit::pacing, "pacing", LimitKind::bandwidth},
    {Limit::issue, "issue", LimitKind::pipeline},
    {Limit::integer, "integer", LimitKind::pipeline},
    {Limit::integer_multiply, "integer_multiply", LimitKind::pipeline},
    {Limit::fp32, "fp32", LimitKind::pipeline},
    {Limit::fp64, "fp64", LimitKind::pipeline},
    {Limit::fp16, "fp16", LimitKind::pipeline},
    {Limit::tensor, "tensor", LimitKind::pipeline},
    {Limit::special_function, "special_function", LimitKind::pipeline},
    {Limit::barriers, "barriers", LimitKind::pipeline},
    {Limit::bulk_engine, "bulk_engine", LimitKind::pipeline},
    {Limit::peer_path, "peer_path", LimitKind::pipeline},
    {Limit::block_dispatch, "block_dispatch", LimitKind::pipeline},
    {Limit::shared_memory, "shared_memory", LimitKind::pipeline},
    {Limit::l2_path, "l2_path", LimitKind::pipeline},
    {Limit::cpu_ports, "cpu_ports", LimitKind::pipeline},
    {Limit::tlb_misses, "tlb_misses", LimitKind::misses},
    {Limit::credits, "credits", LimitKind::queue},
    {Limit::iommu_queue, "iommu_queue", LimitKind::queue},
    {Limit::tags, "tags", LimitKind::tags},
    {Limit::engine_buffer, "engine_buffer", LimitKind::window},
    {Limit::outstanding, "outstanding", LimitKind::window},
    {Limit::sm_accesses, "sm_accesses", LimitKind::window},
    {Limit::miss_buffers, "miss_buffers", LimitKind::window},
    {Limit::launch, "launch", LimitKind::stall},
    {Limit::engine_start, "engine_start", LimitKind::stall},
    {Limit::cpu_walks, "cpu_walks", LimitKind::stall},
    {Limit::cpu_faults, "cpu_faults", LimitKind::stall},
    {Limit::round_trips, "round_trips", LimitKind::round_trip},
    {Limit::sm_latency, "sm_latency", LimitKind::latency},
    {Limit::engine_latency, "engine_latency", LimitKind::latency},
    {Limit::cpu_latency, "cpu_latency", LimitKind::latency},
    {Limit::descriptors, "descriptors", LimitKind::overhead},
    {Limit::fault_handling, "fault_handling", LimitKind::overhead},
    {Limit::calls, "calls", LimitKind::overhead},
    {Limit::mapping, "mapping", LimitKind::overhead},
    {Limit::zeroing, "zeroing", LimitKind::overhead},
    {Limit::invalidation, "invalidation", LimitKind::overhead},
    {Limit::queue_depth, "queue_depth", LimitKind::overhead},
    {Limit::submission, "submission", LimitKind::overhead},
}};
static_assert(std::ranges::adjacent_find(limit_rows, [](const LimitRow& a, const LimitRow& b) {
                return a.limit >= b.limit || a.kind > b.kind;
              }) == limit_rows.end());

}  // namespace

LimitKind kind_of(Limit limit) { return limit_rows.at(static_cast<std::size_t>(limit)).kind; }

std::string_view id_of(Limit limit) { return limit_rows.at(static_cast<std::size_t>(limit)).id; }

std::optional<Limit> limit_with_id(std::string_view id) {
  for (const LimitRow& row : limit_rows) {
    if (row.id == id) return row.limit;
  }
  return std::nullopt;
}

}  // namespace uvasim
