#pragma once

#include <algorithm>
#include <cstdint>

#include "models/hardware/gpu/settings/gpu_settings.hpp"

namespace uvasim::gpu {

/// The groups of SMs within which clusters lie, each block on an SM of its own.
class ClusterGroups {
 public:
  explicit ClusterGroups(const GpuSettings& gpu)
      : sms_(gpu.sms),
        size_(gpu.sm.clusters.group_sms),
        // A smaller GPU made from a preset keeps at least one whole group.
        grouped_(
            std::max(sms_ - std::min(sms_, gpu.sm.clusters.spare_sms), std::min(sms_, size_))) {}

  unsigned sms() const { return sms_; }
  /// Named by its first SM.
  unsigned group_of(unsigned sm) const {
    return sm < grouped_ ? sm - sm % size_ : sm - (sm - grouped_) % 2;
  }

  /// How many clusters of `blocks` run at once, if an SM holds `per_sm` blocks.
  std::uint64_t room_for(std::uint64_t blocks, std::uint64_t per_sm) const {
    if (blocks == 1) return per_sm * sms_;
    std::uint64_t clusters = 0;
    for (unsigned first = 0, end = 1; end <= sms_; ++end) {
      if (end < sms_ && group_of(end) == first) continue;
      if (end - first >= blocks) clusters += (end - first) * per_sm / blocks;
      first = end;
    }
    return clusters;
  }

 private:
  unsigned sms_;
  unsigned size_;
  unsigned grouped_;
};

}  // namespace uvasim::gpu
