#include "models/driver/allocation/page_requests.hpp"

#include <map>

#include "models/driver/causes/activity_log.hpp"
#include "models/driver/paging/managed_ranges.hpp"

namespace uvasim::driver {

PageRequests::PageRequests(const DriverPart& shared, const AddressSpaces& spaces,
                           cpu::Process& process)
    : DriverPart(shared),
      spaces_(spaces),
      process_(process),
      prefetcher_(Prefetchers::make_for({context_, settings_.paging.custom},
                                        settings_.paging.prefetcher)) {}

void PageRequests::take(const Iommu::PageRequest& request, std::function<void(bool)> answer) {
  arrived_.push_back({request, std::move(answer)});
  if (arrived_.size() == 1) tasks_.spawn(take_batch());
}

Task<> PageRequests::take_batch() {
  const ScopeGuard scope = log_.during(Activity::faults);
  co_await events_.sleep(settings_.page_request_time);
  const std::vector<Entry> batch = std::exchange(arrived_, {});
  asked_.insert(asked_.end(), batch.begin(), batch.end());
  add_prefetched(batch);
  while (threads_ < settings_.page_request_threads && !(asked_.empty() && ahead_.empty())) {
    ++threads_;
    tasks_.spawn(work());
  }
}

void PageRequests::add_prefetched(const std::vector<Entry>& batch) {
  std::map<std::pair<VirtualAddress, VirtualAddress>, PageDemand> demands;  // by buffer and block
  for (const Entry& entry : batch) {
    const VirtualAddress address = entry.request.address;
    const std::optional<Place> place = spaces_.find({std::nullopt, address});
    if (!place || hardware_.paging(entry.request.device) == nullptr) continue;
    PageDemand& demand = demands[{place->allocation->first_page, address.page_start(block_bytes)}];
    demand.processor = hardware_.name_of(entry.request.device);
    demand.faulted.set(ManagedRanges::page_of(address));
    if (entry.request.is_write) demand.written.set(ManagedRanges::page_of(address));
  }
  for (auto& [key, demand] : demands) {
    const Allocation& buffer = *spaces_.find({std::nullopt, key.first})->allocation;
    describe_block(buffer, key.second, demand);
    add_ahead(key.second,
              prefetcher_->choose(demand) & demand.existing & ~demand.resident & ~demand.faulted);
    for (const VirtualAddress address : prefetcher_->choose_blocks(demand)) {
      PageDemand other;
      describe_block(buffer, address.page_start(block_bytes), other);
      if (other.block.address != key.second)
        add_ahead(other.block.address, other.existing & ~other.resident);
    }
  }
}

void PageRequests::describe_block(const Allocation& buffer, VirtualAddress block,
                                  PageDemand& demand) const {
  for (std::size_t page = 0; page < block_pages; ++page) {
    const VirtualAddress address = block + page * base_page_size;
    demand.existing[page] = address - buffer.first_page < buffer.mapped_bytes;
    demand.resident[page] = demand.existing[page] && process_.table().look_up(address);
  }
  const auto pasid = static_cast<Pasid>(process_.table().id() - Iommu::first_process_space);
  demand.block = {pasid, block, demand.existing.count() * base_page_size, buffer.name()};
  demand.time = events_.now();
}

void PageRequests::add_ahead(VirtualAddress block, const PageMask& pages) {
  for (std::size_t page = 0; page < block_pages; ++page) {
    if (pages[page]) ahead_.push_back({{.address = block + page * base_page_size}});
  }
}

Task<> PageRequests::work() {
  const ScopeGuard scope = log_.during(Activity::faults);
  while (!asked_.empty() || !ahead_.empty()) {
    std::deque<Entry>& queue = asked_.empty() ? ahead_ : asked_;
    const Entry entry = std::move(queue.front());
    queue.pop_front();
    const Iommu::PageRequest& request = entry.request;
    bool is_there = true;
    try {
      if (!allows(process_.table().look_up(request.address), request.is_write))
        co_await process_.handle_page_fault(request.address, request.is_write);
    } catch (const MachineFault&) {
      is_there = false;
    }
    if (entry.answer) entry.answer(is_there);
  }
  --threads_;
}

}  // namespace uvasim::driver
