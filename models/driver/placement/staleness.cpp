#include "models/driver/placement/staleness.hpp"

#include "models/driver/launches/written_pages.hpp"

namespace uvasim::driver {

Ranges ranges_of(const WrittenPages& written) {
  Ranges all;
  for (const std::uint64_t page : written.pages()) {
    all += Range(page * written.page_size(), (page + 1) * written.page_size());
  }
  return all;
}

void Staleness::add(Ranges ranges, CommandPtr kernel, std::shared_ptr<const WrittenPages> written) {
  while (!doubts_.empty() && settle(doubts_.front())) doubts_.pop_front();
  ranges -= certain_;
  if (!ranges.empty())
    doubts_.push_back({std::move(ranges), std::move(kernel), std::move(written)});
}

void Staleness::add(const Staleness& other) {
  certain_ += other.certain_;
  doubts_.insert(doubts_.end(), other.doubts_.begin(), other.doubts_.end());
}

void Staleness::remove(const Ranges& ranges) {
  certain_ -= ranges;
  for (Doubt& doubt : doubts_) doubt.ranges -= ranges;
  std::erase_if(doubts_, [](const Doubt& doubt) { return doubt.ranges.empty(); });
}

Staleness Staleness::take(const Ranges& ranges) {
  Staleness part;
  part.certain_ = certain_ & ranges;
  for (const Doubt& doubt : doubts_) part.add(doubt.ranges & ranges, doubt.kernel, doubt.written);
  remove(ranges);
  return part;
}

Ranges Staleness::at_most() {
  std::erase_if(doubts_, [this](const Doubt& doubt) { return settle(doubt); });
  Ranges all = certain_;
  for (const Doubt& doubt : doubts_) all += doubt.ranges;
  return all;
}

bool Staleness::settle(const Doubt& doubt) {
  if (!doubt.kernel->done.is_open()) return false;
  certain_ += ranges_of(*doubt.written) & doubt.ranges;
  return true;
}

}  // namespace uvasim::driver
