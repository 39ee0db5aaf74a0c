#pragma once

#include <uvasim/paging_policies.hpp>

/// Brings whole blocks. Once two faults in a row are the same number of blocks apart, it also sends
/// for the next `depth` at that distance.
class BlockStride : public uvasim::api::PagePrefetcher {
 public:
  explicit BlockStride(const uvasim::api::Site& site) : depth_(site.setting("depth")) {}

  uvasim::api::Pages choose(const uvasim::api::Demand& demand) override { return demand.existing; }

  std::vector<std::uint64_t> choose_blocks(const uvasim::api::Demand& demand) override {
    const std::uint64_t distance = demand.block.address - last_;
    last_ = demand.block.address;
    // The blocks that were sent for do not fault.
    const bool goes_on = distance == stride_ || distance == stride_ * (depth_ + 1);
    if (!goes_on) stride_ = distance;
    std::vector<std::uint64_t> blocks;
    while (goes_on && blocks.size() < depth_)
      blocks.push_back(last_ + stride_ * (blocks.size() + 1));
    return blocks;
  }

 private:
  std::uint64_t depth_;
  std::uint64_t last_ = 0;
  std::uint64_t stride_ = 0;
};
