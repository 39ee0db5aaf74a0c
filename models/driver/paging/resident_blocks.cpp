#include "models/driver/paging/resident_blocks.hpp"

#include <algorithm>

namespace uvasim::driver {

void ResidentBlocks::add(ManagedBlock& block) {
  block.sides[gpu_].in_queue = queue_.insert(queue_.end(), &block);
  policy_->on_arrival(facts_of(block));
}

void ResidentBlocks::renew(ManagedBlock& block) {
  if (policy_->on_use(facts_of(block)))
    queue_.splice(queue_.end(), queue_, block.sides[gpu_].in_queue);
}

void ResidentBlocks::remove(ManagedBlock& block) {
  queue_.erase(block.sides[gpu_].in_queue);
  policy_->on_departure(facts_of(block));
}

ManagedBlock* ResidentBlocks::choose_victim() {
  const auto is_free = [](const ManagedBlock* block) { return block->lock.is_free(); };
  if (std::ranges::none_of(queue_, is_free)) return nullptr;
  cursor_ = queue_.begin();
  cursor_place_ = 0;
  const auto found = std::find_if(seek(policy_->victim(*this)), queue_.end(), is_free);
  return found != queue_.end() ? *found : *std::ranges::find_if(queue_, is_free);
}

void ResidentBlocks::move_to_back(std::size_t place) {
  const auto moved = seek(place);
  if (place + 1 == queue_.size()) return;
  ++cursor_;
  queue_.splice(queue_.end(), queue_, moved);
}

bool ResidentBlocks::take_accessed(std::size_t place) {
  const ManagedBlock& block = **seek(place);
  return block.range.owner.tables().take_accessed(gpu_, facts_of(block).address, block.bytes);
}

ResidentBlocks::Queue::iterator ResidentBlocks::seek(std::size_t place) {
  const auto wanted = static_cast<std::ptrdiff_t>(place);
  const std::ptrdiff_t from_end = std::ssize(queue_) - wanted;
  cursor_ = from_end < wanted - cursor_place_ ? std::prev(queue_.end(), from_end)
                                              : std::next(cursor_, wanted - cursor_place_);
  cursor_place_ = wanted;
  return cursor_;
}

}  // namespace uvasim::driver
