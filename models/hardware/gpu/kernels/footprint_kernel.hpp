#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "models/hardware/gpu/kernels/footprint.hpp"
#include "models/hardware/gpu/kernels/kernel_source.hpp"

namespace uvasim::gpu {

/// The requests of one part of a footprint, which are numbered in the order in which they are made.
class RequestSeries {
 public:
  explicit RequestSeries(const Footprint::Part& given);

  std::uint64_t size() const { return requests_; }
  std::uint64_t lines() const { return used_; }
  /// With those between them that are not used.
  std::uint64_t all_lines() const { return lines_before_.back(); }
  std::uint64_t instructions() const { return ceil_div(requests_, per_instruction); }
  bool is_repeated() const { return requests_ >= 2 * used_; }
  /// The requests after which one that is in order goes on to other lines.
  std::uint64_t window() const { return requests_in_window_; }
  std::uint64_t sectors_each() const { return ceil_div(lanes * lane_bytes, 32); }
  VirtualAddress address_of(std::uint64_t request) const {
    return address_of_line(line_of(request));
  }

  /// Calls `visit(start, bytes)`, while that returns true, for ranges that hold all of these
  /// requests. Says whether it always did.
  template <class Visit>
  bool for_each_range(std::uint64_t first, std::uint64_t end, Visit visit) const {
    auto [line, end_line] = lines_of(first, end);
    for (std::size_t range = range_of(line); line < end_line; line = lines_before_[++range]) {
      const std::uint64_t lines = std::min(end_line, lines_before_[range + 1]) - line;
      if (!visit(starts_[range] + (line - lines_before_[range]) * line_size, lines * line_size))
        return false;
    }
    return true;
  }

  simt::AccessKind kind;
  bool is_random;
  bool is_dense;  // it goes through its pages in order, and uses most of each
  unsigned lane_bytes;
  unsigned lanes;  // of each request
  unsigned per_instruction;

 private:
  static constexpr std::uint64_t line_size = 128;

  // Lines are numbered through all of the ranges.
  std::uint64_t line_of(std::uint64_t request) const;
  std::uint64_t line_of_used(std::uint64_t used) const;
  std::pair<std::uint64_t, std::uint64_t> lines_of(std::uint64_t first, std::uint64_t end) const;
  std::size_t range_of(std::uint64_t line) const;
  VirtualAddress address_of_line(std::uint64_t line) const;

  std::vector<VirtualAddress> starts_;
  std::vector<std::uint64_t> lines_before_{0};
  std::uint64_t used_ = 0;  // lines
  std::uint64_t requests_ = 0;
  std::uint64_t requests_in_window_ = 0;
  std::uint64_t random_step_ = 1;
};

/// Makes the requests of a footprint, as a kernel would whose every warp makes a few and ends. It
/// executes no instruction, and changes no byte.
class FootprintKernel final : public KernelSource {
 public:
  explicit FootprintKernel(const Footprint& footprint);

  const KernelShape& shape() const override { return shape_; }
  std::unique_ptr<BlockSource> make_block() override;
  const FootprintKernel* footprint() const override { return this; }

  std::span<const RequestSeries> series() const { return series_; }
  /// A part that makes few of the requests says little about the others.
  bool is_major(const RequestSeries& series) const {
    return series.size() > 0 && 8 * series.instructions() >= instructions_;
  }
  /// The first that a block makes.
  std::uint64_t request_at(const RequestSeries& series, std::uint64_t block) const {
    return static_cast<std::uint64_t>(__uint128_t{series.size()} * block / shape_.blocks);
  }

  const Footprint given;
  std::uint64_t bytes = 0;    // of all its ranges
  std::uint64_t variant = 0;  // the same for footprints whose requests are alike

 private:
  std::vector<RequestSeries> series_;
  std::uint64_t instructions_ = 0;
  KernelShape shape_;
};

}  // namespace uvasim::gpu
