#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <list>
#include <map>
#include <optional>
#include <string>

#include "models/hardware/common/context.hpp"
#include "models/hardware/common/hit_counters.hpp"
#include "models/hardware/iommu/command_queue.hpp"
#include "models/hardware/iommu/context_cache.hpp"
#include "models/hardware/iommu/second_stage.hpp"
#include "models/hardware/translation/host_tables.hpp"
#include "models/hardware/translation/walker.hpp"
#include "sim/transport/memory_port.hpp"

namespace uvasim {

enum class IommuMode : std::uint8_t { disabled, passthrough, translate, nested };
enum class IotlbPartition : std::uint8_t { shared, by_device };
enum class Invalidation : std::uint8_t { strict, lazy };

struct IommuSettings {
  IommuMode mode = IommuMode::translate;
  Invalidation invalidation = Invalidation::strict;
  Frequency clock{1e9};
  Latency invalidation_latency = Latency::of(700ns);
  std::uint32_t invalidation_slots = 1;
  std::uint32_t device_cache_entries = 64;
  std::uint32_t pasid_cache_entries = 64;
  Latency context_latency = Latency::of_cycles(2);
  Latency walk_read_latency = Latency::of_cycles(200);
  std::uint32_t queue_entries = 128;
  bool reorders_reads = true;
  TlbSettings iotlb{.entries = 128};
  IotlbPartition partition = IotlbPartition::shared;
  WalkerSettings walker{.walkers = 6, .cache_entries = 64};

  SecondStageSettings nested;

  void declare(SettingsDeclarer& declarer);
};

/// Translates the addresses of all requests from devices, each through its device's own domain, or
/// through a process's page table if it bears a PASID. It answers devices' requests for
/// translations, and passes on those for pages.
/// A request may overtake a read that waits for a walk, but nothing overtakes a write.
class Iommu : public sc_core::sc_module {
 public:
  /// The domains' tables take `table_frames`, behind `tables`. A partitioned IOTLB is divided among
  /// `devices`.
  Iommu(const sc_core::sc_module_name& name, const Context& context, const IommuSettings& settings,
        RangeAllocator& table_frames, std::size_t devices = 1);

  /// Gives a device an empty domain.
  void add_device(const std::string& device, RequesterId id);
  /// Or one that someone else writes, whose id is the device's.
  void add_device(const std::string& device, PageTable domain);

  bool translates() const { return settings_.mode >= IommuMode::translate; }
  const IommuSettings& settings() const { return settings_; }
  PageTable& domain(RequesterId device) { return devices_[device]->domain; }

  /// Until this, its caches keep what has left a table.
  void invalidate(const PageTable& table, VirtualAddress address, std::uint64_t bytes);
  /// When a command that does so is done, if it is queued now. Commands take turns.
  Time queue_invalidation() { return commands_.add(); }

  /// For a device that walks the tables itself.
  HostTables tables_for(RequesterId device);

  struct PageRequest {
    RequesterId device = 0;
    VirtualAddress address;
    bool is_write = false;
  };
  /// The OS's side of a page request. It calls `answer` later, with whether the page is there.
  using PageRequestHandler =
      std::function<void(const PageRequest&, std::function<void(bool)> answer)>;
  /// The table's id must be `first_process_space` or above.
  void bind(Pasid pasid, const PageTable& table, PageRequestHandler handler);
  static constexpr SpaceId first_process_space = 0x8000;

  BusTarget in;
  BusInitiator out;
  MemoryPort tables;
  /// If set, walks read their entries by this, and not through `tables`.
  Walker::FetchEntry fetch_entry;

 private:
  struct Request {
    Payload* payload = nullptr;
    bool modifies = false;
    bool translated = false;
    bool refused = false;
  };
  struct Device {
    PageTable domain;
    Tlb& tlb;
    std::list<Request> queue;
    HitCounters iotlb;
  };

  struct Process {
    const PageTable* table = nullptr;
    PageRequestHandler handler;
  };

  void pass_blocking(Payload& payload, sc_core::sc_time& delay);
  BusTarget::Way way_of(Payload& payload);
  Time time_to_walk(const PageTable& table, VirtualAddress address);
  void admit();
  void fetch_for_walk(PhysicalAddress entry, EventQueue::Action then);
  Time read_table(PhysicalAddress entry);
  void pass_on(const Request& request);
  void request_page(Payload& payload);
  void translate(Request& request);
  void note_waits();
  void apply(Request& request, std::optional<Translation> page);
  void release(Device& device);
  void forward();
  /// What it takes, from `time` on, to learn whose request this is.
  Time time_to_identify(const Sideband& request, Time time);
  const PageTable& table_of(RequesterId device, std::optional<Pasid> pasid) const {
    return pasid ? *processes_.at(*pasid).table : devices_[device]->domain;
  }
  Device& device_of(Payload& payload) { return *devices_.at(sideband_of(payload).requester); }

  Context context_;
  EventQueue& events_;
  IommuSettings settings_;
  RangeAllocator& table_frames_;
  Time lookup_latency_{};
  CommandQueue commands_;
  ContextCache device_cache_;
  ContextCache pasid_cache_;
  std::deque<Tlb> iotlbs_;  // one, or one for each device
  Walker walker_;
  std::optional<SecondStage> second_stage_;
  std::vector<std::unique_ptr<Device>> devices_;  // by their ids; null for another socket's
  std::map<Pasid, Process> processes_;
  std::deque<Payload*> outgoing_;
  std::uint32_t held_ = 0;
  std::uint32_t looked_up_ = 0;  // requests that wait for a walk, or behind one that does
  std::uint32_t under_way_ = 1;  // from the device of the last request
  // Of blocking calls: when each entry of the queue is free again, and a declined miss arrives.
  std::vector<Time> entries_free_;
  std::size_t next_entry_ = 0;
  Time last_entered_{};
  Time miss_arrives_ = Time::min();
  std::uint32_t hits_until_calm_ = 0;
  bool has_granted_pointers_ = false;

  Users users_;
  Users page_users_{Flow::paging};
  WaitClock queue_full_;
  ShareClock missing_;
  ShareClock missing_in_full_queue_;
  WaitClock requesting_pages_;

  Witness witness_;
  Counter faults_ = 0;
  Counter ats_requests_ = 0;
  Counter page_requests_ = 0;
};

}  // namespace uvasim
