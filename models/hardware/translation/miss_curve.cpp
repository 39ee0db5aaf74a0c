#include "models/hardware/translation/miss_curve.hpp"

#include <boost/multi_index/member.hpp>
#include <boost/multi_index/ordered_index.hpp>
#include <boost/multi_index/ranked_index.hpp>
#include <boost/multi_index_container.hpp>
#include <functional>
#include <limits>
#include <string>

#include "models/hardware/translation/tlb.hpp"

namespace uvasim {

struct MissCurve::Stack {
  struct Page {
    std::uint64_t key;
    std::uint64_t last_use;
  };
  template <std::uint64_t Page::*Member>
  using By = boost::multi_index::member<Page, std::uint64_t, Member>;

  boost::multi_index_container<
      Page, boost::multi_index::indexed_by<
                boost::multi_index::ordered_unique<By<&Page::key>>,
                boost::multi_index::ranked_unique<By<&Page::last_use>, std::greater<>>>>
      pages;
};

MissCurve::MissCurve(const Context& tlb) : stack_(std::make_unique<Stack>()) {
  for (std::uint64_t power = 1; power <= TlbSettings::most_entries; power *= 2) {
    if (power >= 4) points_.push_back({power / 4 * 3});
    points_.push_back({power});
  }
  for (Point& point : points_) {
    tlb.add_statistic("miss_curve." + std::to_string(point.entries), point.misses,
                      "Misses with so many entries, fully associative and LRU");
  }
}

MissCurve::~MissCurve() = default;

void MissCurve::use(std::uint64_t key) {
  auto& pages = stack_->pages;
  std::uint64_t distance = std::numeric_limits<std::uint64_t>::max();
  if (const auto page = pages.find(key); page == pages.end()) {
    pages.insert({key, ++uses_});
  } else if (page->last_use == uses_) {
    return;
  } else {
    distance = pages.get<1>().rank(pages.project<1>(page));
    pages.replace(page, {key, ++uses_});
  }
  for (auto point = points_.begin(); point != points_.end() && point->entries <= distance;
       ++point) {
    ++point->misses;
  }
}

void MissCurve::forget(std::uint64_t first, std::uint64_t last) {
  auto& pages = stack_->pages;
  for (auto page = pages.lower_bound(first); page != pages.end() && page->key <= last;) {
    page = (page->key ^ first) % base_page_size == 0 ? pages.erase(page) : std::next(page);
  }
}

}  // namespace uvasim
