#include "models/hardware/translation/tlb_prefetcher.hpp"
#include "models/hardware/translation/walk_scheduler.hpp"
#include "tools/library/api/laid_out_table.hpp"
#include "tools/library/api/policy_adding.hpp"

namespace uvasim::api {
namespace {

class AddedTlbPrefetcher : public uvasim::TlbPrefetcher {
 public:
  AddedTlbPrefetcher(Guarded<api::TlbPrefetcher> policy, std::uint32_t degree)
      : policy_(std::move(policy)), degree_(degree) {}

  void on_miss(const Miss& miss, std::vector<VirtualAddress>& guesses) override {
    for (const std::uint64_t address :
         policy_(&api::TlbPrefetcher::on_miss, TlbMiss{miss.space, miss.page.value, miss.page_size,
                                                       degree_, to_nanoseconds(miss.time)}))
      guesses.push_back({address});
  }

 private:
  Guarded<api::TlbPrefetcher> policy_;
  std::uint32_t degree_;
};

class AddedScheduler : public uvasim::WalkScheduler {
 public:
  AddedScheduler(Guarded<api::WalkScheduler> policy) : policy_(std::move(policy)) {}

  std::size_t choose(WalkQueue& queue) override {
    std::vector<WaitingWalk> walks;
    for (std::size_t place = 0; place < queue.size(); ++place)
      walks.push_back({queue.space(place), queue.address(place).value, queue.waiters(place),
                       queue.reads(place), to_nanoseconds(queue.waited(place))});
    return checked_place(policy_.name, policy_(&api::WalkScheduler::choose, walks), walks.size());
  }

 private:
  Guarded<api::WalkScheduler> policy_;
};

/// Lets a format touch only what it has allocated.
class FormatsMemory : public TableMemory {
 public:
  FormatsMemory(std::string name, uvasim::TableMemory memory)
      : name_(std::move(name)), memory_(memory) {}

  std::uint64_t load(std::uint64_t address) override { return memory_.load(checked(address)); }
  void store(std::uint64_t address, std::uint64_t word) override {
    memory_.store(checked(address), word);
  }

  std::uint64_t allocate(std::uint64_t bytes) override {
    const std::uint64_t size = size_for(std::min(bytes, TiB));  // more than there is room for
    const std::uint64_t start = memory_.take(size).value;
    ends_[start] = start + size;
    return start;
  }

  void free(std::uint64_t address, std::uint64_t bytes) override {
    const auto table = ends_.find(address);
    if (table == ends_.end() || table->second != address + size_for(bytes)) refuse(address);
    for (std::uint64_t word = address; word < table->second; word += sizeof word)
      memory_.store({word}, 0);
    memory_.frames.release(address, table->second - address);
    ends_.erase(table);
  }

 private:
  static std::uint64_t size_for(std::uint64_t bytes) {
    return bytes < base_page_size ? std::bit_ceil(std::max<std::uint64_t>(bytes, sizeof bytes))
                                  : round_up(bytes, base_page_size);
  }

  PhysicalAddress checked(std::uint64_t address) const {
    const auto after = ends_.upper_bound(address);
    if (address % sizeof address != 0 || after == ends_.begin() ||
        address >= std::prev(after)->second)
      refuse(address);
    return {address};
  }

  [[noreturn]] void refuse(std::uint64_t address) const {
    throw uvasim::InputError(
        {},
        "the table format '{}' used {:#x}, which is not a word of a table that it has allocated",
        name_, address);
  }

  std::string name_;
  uvasim::TableMemory memory_;
  std::map<std::uint64_t, std::uint64_t> ends_;  // by start
};

class AddedFormat : public LaidOutTable {
 public:
  AddedFormat(Guarded<api::TableFormat> format, const TableSettings& /*settings*/,
              uvasim::TableMemory memory)
      : LaidOutTable({format.name, format.policy},
                     std::make_unique<FormatsMemory>(format.name, memory)),
        format_(std::move(format)) {
    format_(&api::TableFormat::create, *memory_);
  }

  PhysicalAddress entry_address(Position position, VirtualAddress address) const override {
    const PhysicalAddress entry = LaidOutTable::entry_address(position, address);
    memory_->load(entry.value);  // which refuses any but the format's own words
    return entry;
  }
  void add(VirtualAddress address, const Translation& page) override {
    format_(&api::TableFormat::add, address.value,
            Page{page.frame.value, page.page_bits, page.writable}, *memory_);
  }
  void remove(VirtualAddress address, std::uint64_t bytes, bool keeps_tables) override {
    format_(&api::TableFormat::remove, address.value, bytes, keeps_tables, *memory_);
  }

 private:
  Guarded<api::TableFormat> format_;
};

}  // namespace

void add_tlb_prefetcher(const std::string& name, Maker<TlbPrefetcher> make,
                        const PolicySettings& settings) {
  add_policy<TlbPrefetchers, AddedTlbPrefetcher>(name, std::move(make), settings);
}

void add_walk_scheduler(const std::string& name, Maker<WalkScheduler> make,
                        const PolicySettings& settings) {
  add_policy<WalkSchedulers, AddedScheduler>(name, std::move(make), settings);
}

void add_table_format(const std::string& name, Maker<TableFormat> make,
                      const PolicySettings& settings) {
  add_policy<TableFormats, AddedFormat>(name, std::move(make), settings);
}

}  // namespace uvasim::api
