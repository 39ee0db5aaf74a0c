#pragma once

#include <bit>
#include <functional>
#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

#include <algorithm>
#include "models/hardware/gpu/kernels/kernel_source.hpp"
#include "models/hardware/translation/translation.hpp"

namespace uvasim::driver {

/// The pages of a buffer that one kernel has stored to, counted from the buffer's start. They are
/// 4 KiB, or single bytes where that is not exact enough.
class WrittenPages {
 public:
  /// `on_first` is called at the first store.
  WrittenPages(VirtualAddress start, std::uint64_t bytes, bool is_exact,
               std::function<void()> on_first)
      : start_(start.value),
        bytes_(bytes),
        shift_(is_exact ? 0 : std::countr_zero(base_page_size)),
        on_first_(std::move(on_first)) {}

  /// False if the address is not the buffer's.
  bool note(std::uint64_t address, std::uint64_t bytes) {
    const std::uint64_t offset = address - start_;
    if (offset >= bytes_) return false;
    if (pages_.empty()) on_first_();
    for (std::uint64_t page = offset >> shift_;
         page <= (std::min(offset + bytes, bytes_) - 1) >> shift_; ++page) {
      if (std::exchange(latest_, page) != page) pages_.insert(page);
    }
    return true;
  }

  const std::unordered_set<std::uint64_t>& pages() const { return pages_; }
  std::uint64_t page_size() const { return std::uint64_t{1} << shift_; }

 private:
  std::uint64_t start_;
  std::uint64_t bytes_;
  int shift_;
  std::function<void()> on_first_;
  std::uint64_t latest_ = ~std::uint64_t{0};
  std::unordered_set<std::uint64_t> pages_;
};

/// A stand-in for the kernel that notes its stores.
std::unique_ptr<gpu::KernelSource> watch_writes(gpu::KernelSource& kernel,
                                                std::vector<std::shared_ptr<WrittenPages>> buffers);

}  // namespace uvasim::driver
