#include "tools/analysis/inspect/checks/work_order.hpp"

#include <algorithm>
#include <limits>

namespace uvasim::inspect {
namespace {

/// No command can extend a thread's chain.
constexpr std::uint32_t endless = std::numeric_limits<std::uint32_t>::max();
/// A chain too many costs only a little memory, so a command looks no further for one to extend.
constexpr std::size_t most_chains_tried = 64;

}  // namespace

Actor& WorkOrder::thread(std::uint32_t index) {
  const auto [entry, is_new] = threads_.try_emplace(index);
  if (is_new) {
    entry->second.chain = static_cast<std::uint32_t>(chain_lengths_.size());
    chain_lengths_.push_back(endless);
  }
  return entry->second;
}

std::shared_ptr<Work> WorkOrder::add(const Command& command) {
  if (commands_.size() >= tidy_at_) {
    std::erase_if(commands_, [](const auto& entry) { return entry.first.expired(); });
    tidy_at_ = 2 * commands_.size() + 64;
  }
  return commands_[command] = std::make_shared<Work>();
}

std::shared_ptr<Work> WorkOrder::queue(Actor& thread, const Command& command) {
  std::shared_ptr<Work> work = add(command);
  work->thread = &thread;
  work->known = thread.share();
  return work;
}

void WorkOrder::join(const Command& both, const Command& first, const Command& second) {
  Work& work = *add(both) = *find(second);
  work.known.add(find(first)->with_itself());
}

std::shared_ptr<Work> WorkOrder::find(const Command& command) const {
  const auto found = commands_.find(command);
  return found != commands_.end() ? found->second : nullptr;
}

void WorkOrder::start(Work& work) {
  for (const auto& earlier : work.after) work.known.add(earlier->with_itself());
  work.chain = choose_chain(work);
  work.position = chain_lengths_[work.chain]++;
  work.after.clear();
}

/// One that ends in a command which `work` follows, so that there are as few as streams at once.
std::uint32_t WorkOrder::choose_chain(const Work& work) {
  const auto follows_all_of = [&](std::uint32_t chain) {
    return work.known.of(party::chain(chain)) == chain_lengths_[chain];
  };
  for (const auto& earlier : work.after) {
    if (follows_all_of(earlier->chain)) return earlier->chain;
  }
  const auto chains = static_cast<std::uint32_t>(chain_lengths_.size());
  for (std::size_t left = std::min<std::size_t>(chains, most_chains_tried); left > 0; --left) {
    last_tried_ = (last_tried_ + 1) % chains;
    if (follows_all_of(last_tried_)) return last_tried_;
  }
  chain_lengths_.push_back(0);
  return chains;
}

}  // namespace uvasim::inspect
