#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>

namespace uvasim::pcie {

/// Which child of a switch or root complex leads to each BAR below it.
class BarMap {
 public:
  void add(std::uint64_t base, std::uint64_t size, std::size_t child) {
    lowest_ = std::min(lowest_, base);
    by_end_[base + size] = {base, child};
  }

  std::optional<std::size_t> child_of(std::uint64_t address) const {
    if (address < lowest_) return std::nullopt;
    const auto window = by_end_.upper_bound(address);
    if (window == by_end_.end() || address < window->second.base) return std::nullopt;
    return window->second.child;
  }

 private:
  struct Window {
    std::uint64_t base = 0;
    std::size_t child = 0;
  };

  std::map<std::uint64_t, Window> by_end_;
  std::uint64_t lowest_ = ~std::uint64_t{0};
};

}  // namespace uvasim::pcie
