#include "sim/ptx/operations/opcode.hpp"

#include <array>
#include <vector>

#include "sim/ptx/instructions/families.hpp"

namespace uvasim::ptx {
namespace {

// clang-format off
/// What a Warp carries out itself.
constexpr auto control_rows = std::to_array<Opcode>({
    {"bra", "uni?", "", "label", Cost::control, nullptr, Effect::branch},
    {"brx", "idx uni?", "", "u32 labels", Cost::control, nullptr, Effect::indexed_branch},
    {"call", "uni?", "", "call", Cost::control, nullptr, Effect::call},
    {"ret", "uni?", "", "", Cost::control, nullptr, Effect::ret},
    {"exit", "", "", "", Cost::control, nullptr, Effect::exit},
    {"trap", "", "", "", Cost::control, nullptr, Effect::trap},
    {"brkpt", "", "", "", Cost::control, nullptr, Effect::trap},
    {"nanosleep", "", "u32", "T", Cost::control, nullptr, Effect::sleep},
    {"membar", "cta|gl|sys", "", "", Cost::control, nullptr, Effect::fence},
    {"fence", "sc|acq_rel|acquire|release? cta|cluster|gpu|sys "
     "sync_restrict::shared::cta|sync_restrict::shared::cluster?", "", "", Cost::control, nullptr,
     Effect::fence},

    {"bar", "sync|arrive cta?", "", "u32 u32?", Cost::control, nullptr, Effect::barrier},
    {"bar", "red popc cta?", "u32", "=T u32 u32? pred", Cost::control, nullptr, Effect::barrier},
    {"bar", "red and|or cta?", "pred", "=T u32 u32? pred", Cost::control, nullptr, Effect::barrier},
    {"barrier", "sync|arrive? cta? aligned?", "", "u32 u32?", Cost::control, nullptr,
     Effect::barrier},
    {"barrier", "red popc cta? aligned?", "u32", "=T u32 u32? pred", Cost::control, nullptr,
     Effect::barrier},
    {"barrier", "red and|or cta? aligned?", "pred", "=T u32 u32? pred", Cost::control, nullptr,
     Effect::barrier},
});
// clang-format on

}  // namespace

std::span<const Opcode> opcode_table() {
  static const std::vector<Opcode> table = [] {
    std::vector<Opcode> rows(control_rows.begin(), control_rows.end());
    for (const std::span<const Opcode> family :
         {integer_opcodes(),    bit_opcodes(),         comparison_opcodes(), float_opcodes(),
          conversion_opcodes(), move_opcodes(),        memory_opcodes(),     collective_opcodes(),
          stack_opcodes(),      half_opcodes(),        narrowing_opcodes(),  video_opcodes(),
          copy_opcodes(),       bulk_copy_opcodes(),   mbarrier_opcodes(),   mma_opcodes(),
          wmma_opcodes(),       matrix_move_opcodes(), texture_opcodes(),    surface_opcodes(),
          cluster_opcodes(),    wgmma_opcodes()}) {
      rows.insert(rows.end(), family.begin(), family.end());
    }
    return rows;
  }();
  return table;
}

}  // namespace uvasim::ptx
