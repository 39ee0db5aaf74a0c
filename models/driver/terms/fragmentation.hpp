#pragma once

#include <algorithm>
#include <cstdint>
#include <utility>
#include <vector>

#include "models/hardware/memory/extent.hpp"
#include "sim/base/random.hpp"
#include "sim/base/settings.hpp"

namespace uvasim::driver {

struct FragmentationSettings {
  static constexpr std::uint64_t block_bytes = 2 * MiB;

  double share = 0;
  std::uint64_t run = 4 * KiB;

  void declare(SettingsDeclarer& declarer) {
    declarer.real("share", share, {0, 1},
                  "Of each memory's 2 MiB blocks, those whose frames come in a random order");
    declarer.size("run", run, {4 * KiB, MiB, true},
                  "Frames that are still adjacent in such a block");
  }
};

/// How a memory's small frames are handed out.
struct FramePlacement {
  FragmentationSettings fragmentation;
  bool aligns_blocks = false;  // so that they can be promoted
  std::uint64_t seed = 0;

  bool goes_by_blocks() const { return aligns_blocks || fragmentation.share > 0; }
  bool is_broken(Extent block) const {
    return static_cast<double>(split_mix(seed, block.address.value) >> 11) * 0x1p-53 <
           fragmentation.share;
  }

  /// A block's frames, with those that are handed out first at the back.
  std::vector<Extent> runs_of(Extent block, std::uint64_t page_size) const {
    if (!is_broken(block)) return {block};
    const std::uint64_t run = std::max(fragmentation.run, page_size);
    Random random(seed + block.address.value);
    std::vector<Extent> runs;
    for (std::uint64_t offset = 0; offset < block.bytes; offset += run) {
      runs.push_back({block.address + offset, run});
      std::swap(runs.back(), runs[random.below(runs.size())]);
    }
    return runs;
  }
};

}  // namespace uvasim::driver
