#pragma once

#include <cstddef>
#include <cstdint>

namespace uvasim {

/// What work can wait for. Parts that the same setting of their nodes relieves are one limit.
enum class Limit : std::uint8_t {
  page_requests,
  gpu_faults,
  thrashing,
  walkers,
  link,
  direct_link,
  request_rate,
  peer_reads,
  dram_bandwidth,
  dram_rows,
  cache,
  atomics,
  dma_channel,
  stage,
  pacing,
  issue,
  integer,
  integer_multiply,
  fp32,
  fp64,
  fp16,
  tensor,
  special_function,
  barriers,
  bulk_engine,
  peer_path,
  block_dispatch,
  shared_memory,
  l2_path,
  cpu_ports,
  tlb_misses,
  credits,
  iommu_queue,
  tags,
  engine_buffer,
  outstanding,
  sm_accesses,
  miss_buffers,
  launch,
  engine_start,
  cpu_walks,
  cpu_faults,
  round_trips,
  sm_latency,
  engine_latency,
  cpu_latency,
  descriptors,
  fault_handling,
  calls,
  mapping,
  zeroing,
  invalidation,
  queue_depth,
  submission,
};

inline constexpr std::size_t limit_count = static_cast<std::size_t>(Limit::submission) + 1;

}  // namespace uvasim
