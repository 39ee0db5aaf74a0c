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
  ntid_x, ntid_y, ntid_z, nctaid_x, nctaid_y, nctaid_z,
  nwarpid, nsmid, gridid, dynamic_smem_size, total_smem_size, envreg1, envreg2, reserved_smem,
  clock, clock_hi, clock64, globaltimer, globaltimer_lo, globaltimer_hi,
};

inline constexpr std::array<std::string_view, 34> special_register_names{
    "%tid.x", "%tid.y", "%tid.z", "%laneid", "%warpid",
    "%lanemask_eq", "%lanemask_lt", "%lanemask_le", "%lanemask_gt", "%lanemask_ge",
    "%ctaid.x", "%ctaid.y", "%ctaid.z", "%smid",
    "%ntid.x", "%ntid.y", "%ntid.z", "%nctaid.x", "%nctaid.y", "%nctaid.z",
    "%nwarpid", "%nsmid", "%gridid", "%dynamic_smem_size", "%total_smem_size",
    "%envreg1", "%envreg2", "%reserved_smem_offset_1",
    "%clock", "%clock_hi", "%clock64", "%globaltimer", "%globaltimer_lo", "%globaltimer_hi"};

/// Those that read as another does, a cluster being one block.
inline constexpr std::array<std::pair<std::string_view, Special>, 8> special_register_aliases{{
    {"%clusterid.x", Special::ctaid_x}, {"%nclusterid.x", Special::nctaid_x},
    {"%clusterid.y", Special::ctaid_y}, {"%nclusterid.y", Special::nctaid_y},
    {"%clusterid.z", Special::ctaid_z}, {"%nclusterid.z", Special::nctaid_z},
    {"%aggr_smem_size", Special::total_smem_size},
    {"%reserved_smem_offset_0", Special::reserved_smem}}};

/// How the names of those that never change begin, and their values.
inline constexpr std::array<std::pair<std::string_view, unsigned>, 6> fixed_special_registers{{
    {"%cluster_cta", 0}, {"%cluster_ncta", 1}, {"%is_explicit_cluster", 0},
    {"%envreg", 0}, {"%pm", 0}, {"%current_graph_exec", 0}}};
// clang-format on

constexpr bool is_clock(Special special) { return special >= Special::clock; }

constexpr Bank bank_of(Special special) {
  if (special < Special::ctaid_x) return Bank::warp;
  return special < Special::ntid_x ? Bank::block : Bank::launch;
}

}  // namespace uvasim::ptx
