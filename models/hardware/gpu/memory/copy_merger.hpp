#pragma once

#include <vector>

#include "models/hardware/gpu/memory/line_request.hpp"
#include "models/hardware/gpu/settings/gpu_settings.hpp"
#include "sim/base/spread.hpp"

namespace uvasim::gpu {

/// Lets an asynchronous copy's read join a neighbouring SM's that is under way for the same
/// sectors. Blocks beside each other often fetch the same tile.
class CopyMerger {
 public:
  /// Returns when the data arrives. `ask_l2` gives that for a read which joins none.
  template <class Ask>
  Cycle read(const LineRequest& request, unsigned neighbourhood, Cycle cycle, Ask ask_l2) {
    if (tables_.size() <= neighbourhood) tables_.resize(neighbourhood + 1);
    std::vector<Read>& table = tables_[neighbourhood];
    if (table.empty()) table.resize(table_size);
    Read& earlier = table[spread(request.line.value / line_bytes, table_size)];
    const std::uint64_t wanted = request.line.value | request.sectors;
    if (earlier.wanted != wanted || earlier.done <= cycle) earlier = {wanted, ask_l2()};
    return earlier.done;
  }

 private:
  static constexpr std::uint32_t table_size = 2048;
  struct Read {
    std::uint64_t wanted = 0;
    Cycle done = 0;
  };

  std::vector<std::vector<Read>> tables_;
};

}  // namespace uvasim::gpu
