#pragma once

#include <array>
#include <cstdint>
#include <list>
#include <optional>
#include <vector>

#include "sim/ptx/async/tensor_boxes.hpp"
#include "sim/ptx/context.hpp"
#include "sim/ptx/simt/signal.hpp"

namespace uvasim::ptx {

struct Instruction;

/// What a thread has asked its SM's engine to move.
struct BulkOrder {
  enum class Route : std::uint8_t { load, store, to_peer, prefetch };

  Route route = Route::load;
  std::uint64_t address = 0;  // of the far end, or of a tensor's map
  std::uint32_t shared = 0;
  std::uint32_t bytes = 0;  // unless it is of a tensor
  std::uint32_t mbarrier = 0;
  std::optional<std::uint16_t> multicast;  // a mask of the cluster's blocks
  std::optional<simt::Atomic> reduction;
  std::optional<BoxPlace> box;
};

/// A block's bulk copies that are under way. It cuts them into accesses, which the caller carries
/// out in its own time. A copy reads and writes shared memory only as those are made and finished.
class BulkQueue {
 public:
  explicit BulkQueue(unsigned warps) : by_warp_(warps) {}

  void clear();
  void forget_maps() { maps_.clear(); }
  void add(const Instruction& instruction, const Context& context, unsigned lane,
           const BulkOrder& order);

  /// Of the warp's oldest copy that has any left. Throws a WarpFault.
  void begin_access(const Context& context, simt::MemoryAccess& access);
  void finish_access(const Context& context, const simt::MemoryAccess& access);
  void end_access(const Context& context, std::uint32_t id, simt::TimeStamp time);

 private:
  struct Copy {
    BulkOrder order;
    std::uint32_t id = 0;
    const Instruction* instruction = nullptr;
    unsigned lane = 0;
    std::optional<TensorMap> map;
    std::optional<BoxParts> parts;
    std::size_t next_run = 0;
    std::uint32_t taken = 0;  // of that run
    std::uint32_t open_accesses = 0;
    bool is_issued = false;
    simt::TimeStamp done = 0;
  };
  using Offsets = simt::PerLane<std::uint32_t>;

  std::list<Copy>::iterator find(const Context& context, std::uint32_t id);
  /// False if it has to be fetched.
  bool look_up_map(Copy& copy, const Context& context) const;
  static void plan(Copy& copy, const Context& context);
  static void fill_outside(const Copy& copy, const Context& context);
  static void take_pieces(Copy& copy, simt::MemoryAccess& access, Offsets& offsets);
  static void write_shared(const Copy& copy, const Context& context, const Offsets& offsets,
                           simt::MemoryAccess& data);

  std::vector<std::list<Copy>> by_warp_;
  std::vector<std::pair<std::uint64_t, TensorMap>> maps_;  // as fetched, until a fence
  std::uint32_t last_id_ = 0;
};

}  // namespace uvasim::ptx
