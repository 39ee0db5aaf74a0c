#include "models/driver/paging/fault_service.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>
#include <utility>

namespace uvasim::driver {

FaultService::FaultService(const DriverPart& shared, ManagedRanges& ranges, Migrator& migrator,
                           FaultResolver& resolver, DeviceId gpu)
    : DriverPart(shared),
      ranges_(ranges),
      migrator_(migrator),
      resolver_(resolver),
      gpu_(gpu),
      counters_(shared, ranges, migrator, resolver, gpu) {
  context_.add_statistic("fault.batches", batches_, "Batches of GPUs' faults");
  context_.add_statistic("fault.interrupt_ns", waking_, "Spent on waking for faults");
  context_.add_statistic("fault.fetch_ns", fetching_, "Spent on reading and sorting faults");
  context_.add_statistic("fault.replay_ns", replaying_, "Spent on replays");
}

bool FaultService::take_fault(const PageTable& table, VirtualAddress address, bool is_write,
                              std::function<void()> replay) {
  BlockPtr block = ranges_.find(static_cast<Pasid>(table.id()), address);
  const ProgramHooks& hooks = hooks_.of(static_cast<Pasid>(table.id()));
  if (!block && hooks.supply_page && hooks.supply_page(gpu_, address, is_write)) {
    // Under HMM a program's own page takes a real fault, and is then used in place.
    const FaultSettings& times = settings_.paging.fault;
    events_.after(settings_.paging.pageable == PageableMigration::faults
                      ? times.interrupt_time + times.block_time + times.map_time + times.replay_time
                      : Time::zero(),
                  std::move(replay));
    return true;
  }
  if (!block || !migrator_.tables.connect(block->range, gpu_)) return false;
  enter({std::move(block), table.id(), address, is_write, std::move(replay)});
  return true;
}

void FaultService::enter(Entry entry) {
  buffer_.push_back(std::move(entry));
  if (!std::exchange(is_serving_, true)) events_.soon([this] { tasks_.spawn(serve_all()); });
}

Task<> FaultService::serve_all() {
  const ScopeGuard scope = log_.during(Activity::faults);
  const FaultSettings& settings = settings_.paging.fault;
  constexpr Time stays_awake = 1ms;
  const Time waking =
      settings.interrupt_time + (events_.now() > awake_until_ ? settings.wake_time : Time::zero());
  waking_ += waking;
  co_await events_.sleep(waking);
  while (!buffer_.empty()) {
    const auto end =
        buffer_.begin() + std::min<std::ptrdiff_t>(std::ssize(buffer_), settings.batch_size);
    std::vector<Entry> batch(std::make_move_iterator(buffer_.begin()),
                             std::make_move_iterator(end));
    buffer_.erase(buffer_.begin(), end);
    Task<> serving = serve_batch(std::move(batch));
    co_await serving;
  }
  is_serving_ = false;
  awake_until_ = events_.now() + stays_awake;
}

// The batch keeps its blocks locked until the replay, so that none is evicted before it is used.
// All batches lock in the order of addresses, so none waits for one that waits for it.
Task<> FaultService::serve_batch(std::vector<Entry> batch) {
  const FaultSettings& settings = settings_.paging.fault;
  ++batches_;
  const Time start = events_.now();
  fetching_ += settings.fetch_time * std::ssize(batch);
  co_await events_.sleep(settings.fetch_time * std::ssize(batch));
  std::ranges::stable_sort(batch, [](const Entry& a, const Entry& b) {
    return std::tie(a.space, a.address) < std::tie(b.space, b.address);
  });

  std::vector<BlockPtr> locked;
  bool goes_on = true;
  for (auto first = batch.begin(); goes_on && first != batch.end();) {
    const BlockPtr block = locked.emplace_back(first->block);
    const auto end =
        std::find_if(first, batch.end(), [&](const Entry& each) { return each.block != block; });
    co_await block->lock.acquire();
    goes_on = co_await serve_block({first, end});
    first = end;
  }
  replaying_ += settings.replay_time;
  co_await events_.sleep(std::max<Time>(settings.replay_time, 1ns));

  observers_.notify(&Observer::on_fault_batch, gpu_, batch.size(), start);

  // A replay is for all that wait; those that would only fault again are left in the buffer.
  std::erase_if(batch, [](const Entry& entry) { return !entry.replay; });
  buffer_.insert(buffer_.begin(), std::make_move_iterator(batch.begin()),
                 std::make_move_iterator(batch.end()));
  std::vector<std::function<void()>> replays;
  for (Entry& entry : buffer_) {
    if (is_satisfied(entry)) replays.push_back(std::exchange(entry.replay, nullptr));
  }
  std::erase_if(buffer_, [](const Entry& entry) { return !entry.replay; });
  for (const auto& replay : replays) replay();
  for (const BlockPtr& block : locked) block->lock.release();
}

Task<bool> FaultService::serve_block(std::span<Entry> faults) {
  PageMask faulted;
  PageMask written;
  for (const Entry& entry : faults) {
    if (is_satisfied(entry)) continue;
    faulted.set(ManagedRanges::page_of(entry.address));
    if (entry.is_write) written.set(ManagedRanges::page_of(entry.address));
  }
  if (faulted.none()) co_return true;

  const BlockPtr block = faults.front().block;
  const auto outcome = co_await resolver_.resolve(block, gpu_, faulted, written);
  for (Entry& entry : faults) {
    if (!outcome.throttled[ManagedRanges::page_of(entry.address)]) continue;
    events_.at(outcome.until, [this, entry] { enter(entry); });
    entry.replay = nullptr;
  }
  co_return !outcome.lacks_room;
}

bool FaultService::is_satisfied(const Entry& entry) const {
  return entry.block->range.is_released ||
         entry.block->allows(gpu_, ManagedRanges::page_of(entry.address), entry.is_write);
}

}  // namespace uvasim::driver
