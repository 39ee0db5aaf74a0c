#include "sim/formats/trace/accesses/ranges.hpp"

namespace uvasim::trace {

Pages::Ends::const_iterator Pages::reaching(std::uint64_t page) const {
  const auto after = ends_.upper_bound(page);
  return after != ends_.begin() && std::prev(after)->second >= page ? std::prev(after) : after;
}

bool Pages::contains(PageRange range) const {
  const auto at = reaching(range.first);
  return at != ends_.end() && at->first <= range.first && at->second >= range.end;
}

void Pages::add(PageRange range) {
  if (range.is_empty() || contains(range)) return;
  for (auto at = reaching(range.first); at != ends_.end() && at->first <= range.end;) {
    range = {std::min(range.first, at->first), std::max(range.end, at->second)};
    at = ends_.erase(at);
  }
  ends_[range.first] = range.end;
}

void Pages::remove(PageRange range) {
  for (const PageRange part : present(range)) {
    const auto at = reaching(part.first);
    const PageRange whole{at->first, at->second};
    ends_.erase(at);
    add({whole.first, part.first});
    add({part.end, whole.end});
  }
}

std::vector<PageRange> Pages::present(PageRange range) const {
  std::vector<PageRange> parts;
  for (auto at = reaching(range.first); at != ends_.end() && at->first < range.end; ++at) {
    const PageRange part = range.within({at->first, at->second});
    if (!part.is_empty()) parts.push_back(part);
  }
  return parts;
}

std::vector<PageRange> Pages::absent(PageRange range) const {
  std::vector<PageRange> parts;
  for (const PageRange held : present(range)) {
    if (held.first > range.first) parts.push_back({range.first, held.first});
    range.first = held.end;
  }
  if (!range.is_empty()) parts.push_back(range);
  return parts;
}

std::vector<PageRange> Pages::ranges(std::uint64_t gap) const {
  std::vector<PageRange> joined;
  for (const auto& [first, end] : ends_) {
    if (joined.empty() || first - joined.back().end > gap) joined.push_back({first, end});
    joined.back().end = end;
  }
  return joined;
}

}  // namespace uvasim::trace
