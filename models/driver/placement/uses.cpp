#include "models/driver/placement/uses.hpp"

#include "models/driver/streams/streams.hpp"

namespace uvasim::driver {

void Uses::add(Use use) {
  while (!uses_.empty() && retire(uses_.front())) uses_.pop_front();
  uses_.push_back(std::move(use));
}

void Uses::add_to(Commands& commands, Which which) {
  uses_.remove_if([this](const Use& use) { return retire(use); });
  if (ended_reads_ && which != Which::writes) commands.push_back(ended_reads_);
  if (ended_writes_) commands.push_back(ended_writes_);
  for (const Use& use : uses_) {
    if (which == Which::all || (which == Which::writes ? use.writes : use.is_in_default_stream)) {
      commands.push_back(use.command);
    }
  }
}

void Uses::add_writers_to(Commands& commands, const Ranges& ranges, bool with_kernels) const {
  for (const Use& use : uses_) {
    if (use.is_in_default_stream && (with_kernels || !use.is_kernel) &&
        intersects(use.written, ranges))
      commands.push_back(use.command);
  }
}

bool Uses::retire(const Use& use) {
  if (!use.command->done.is_open()) return false;
  CommandPtr& ended = use.writes ? ended_writes_ : ended_reads_;
  ended = streams_->join(ended, use.command);
  return true;
}

}  // namespace uvasim::driver
