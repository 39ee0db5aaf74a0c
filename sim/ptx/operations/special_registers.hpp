#pragma once

#include <array>
#include <cstdint>
#include <string_view>
#include <utility>

#include "sim/ptx/context.hpp"

namespace uvasim::ptx {

// clang-format off
enum class Special : std::uint8_t {
  tid_x, tid_y, tid_z, laneid, warpid,
  lanemask_eq, lanemask_lt, lanemask_le, lanemask_gt, lanemask_ge,
  ctaid_x, ctaid_y, ctaid_z, smid,
  clusterid_x, clusterid_y, clusterid_z, cluster_ctaid_x, cluster_ctaid_y, cluster_ctaid_z,
  cluster_ctarank,
  ntid_x, ntid_y, ntid_z, nctaid_x, nctaid_y, nctaid_z,
  nclusterid_x, nclusterid_y, nclusterid_z, cluster_nctaid_x, cluster_nctaid_y, cluster_nctaid_z,
  cluster_nctarank, is_explicit_cluster,
  nwarpid, nsmid, gridid, dynamic_smem_size, total_smem_size, envreg1, envreg2, reserved_smem,
  clock, clock_hi, clock64, globaltimer, globaltimer_lo, globaltimer_hi,
};

inline constexpr std::array<std::string_view, 49> special_register_names{
    "%tid.x", "%tid.y", "%tid.z", "%laneid", "%warpid",
    "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge",
    "%ctaid.x", "%ctaid.y", "%ctaid.z", "%smid",
    "%clusterid.x", "%clusterid.y", "%clusterid.z",
    "%cluster_ctaid.x", "%cluster_ctaid.y", "%cluster_ctaid.z", "%cluster_ctarank",
    "%ntid.x", "%ntid.y", "%ntid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
    "%nclusterid.x", "%nclusterid.y", "%nclusterid.z",
    "%cluster_nctaid.x", "%cluster_nctaid.y", "%cluster_nctaid.z",
    "%cluster_nctarank", "%is_explicit_cluster",
    "%nwarpid", "%nsmid", "%gridid", "%dynamic_smem_size", "%total_smem_size",
    "%envreg1", "%envreg2", "%reserved_smem_offset_1",
    "%clock", "%clock_hi", "%clock64", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi"};

/// Those that read as another does.
inline constexpr std::array<std::pair<std::string_view, Special>, 2> special_register_aliases{{
    {"%aggr_smem_size", Special::total_smem_size},
    {"%reserved_smem_offset_0", Special::reserved_smem}}};

/// How the names of those that never change begin, and their values.
inline constexpr std::array<std::pair<std::string_view, unsigned>, 3> fixed_special_registers{{
    {"%envreg", 0}, {"%pm", 0}, {"%current_graph_exec", 0}}};
// clang-format on

constexpr bool is_clock(Special special) { return special >= Special::clock; }

constexpr Bank bank_of(Special special) {
  if (special < Special::ctaid_x) return Bank::warp;
  return special < Special::ntid_x ? Bank::block : Bank::launch;
}

}  // namespace uvasim::ptx
