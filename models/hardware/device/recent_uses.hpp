#pragma once

#include <algorithm>
#include <cstdint>
#include <deque>
#include <unordered_map>
#include <vector>

#include "models/hardware/device/direct_port.hpp"
#include "models/hardware/translation/page_table.hpp"

namespace uvasim {

/// The memory that a device's untimed work has used last. Its last cache takes that in only when
/// work is timed again, since most of it is displaced before then.
class RecentUses {
 public:
  RecentUses(DirectPort& port, std::uint64_t cache_bytes)
      : port_(port), cache_bytes_(cache_bytes) {}

  /// Without a table, the address is physical.
  void add(const PageTable* table, std::uint64_t address, std::uint64_t bytes, bool is_write) {
    constexpr std::uint64_t repeats_allowed_for = 8;
    uses_.push_back({table, address, bytes, is_write});
    for (bytes_ += bytes; bytes_ - uses_.front().bytes > repeats_allowed_for * cache_bytes_;
         uses_.pop_front())
      bytes_ -= uses_.front().bytes;
  }

  void warm_cache() {
    if (uses_.empty()) return;
    std::vector<TimedAccess> pages;  // the latest first
    std::unordered_map<std::uint64_t, std::size_t> places;
    const std::uint64_t room = ceil_div(cache_bytes_, base_page_size);
    for (; !uses_.empty() && pages.size() < room; uses_.pop_back()) {
      const Use& use = uses_.back();
      for (std::uint64_t end = use.address + use.bytes; end > use.address && pages.size() < room;) {
        const std::uint64_t start = std::max(round_down(end - 1, base_page_size), use.address);
        const auto bytes = static_cast<std::uint32_t>(std::exchange(end, start) - start);
        const auto page = use.table != nullptr ? use.table->look_up({start}) : Translation{{}, 63};
        if (!page || !port_.is_own(page->apply({start}))) continue;
        const auto [place, is_new] = places.try_emplace(page->apply({start}).value, pages.size());
        if (is_new) pages.push_back({page->apply({start}), bytes, AccessType::read});
        if (is_new && use.table != nullptr)
          pages.back().side = static_cast<std::uint8_t>(pages.size() % 128);
        if (use.is_write) pages[place->second].type = AccessType::write;
      }
    }
    std::for_each(pages.rbegin(), pages.rend(),
                  [this](const TimedAccess& page) { port_.hold(page); });
    uses_.clear();
    bytes_ = 0;
  }

 private:
  struct Use {
    const PageTable* table;
    std::uint64_t address;
    std::uint64_t bytes;
    bool is_write;
  };

  DirectPort& port_;
  std::uint64_t cache_bytes_;
  std::deque<Use> uses_;
  std::uint64_t bytes_ = 0;
};

}  // namespace uvasim
