#include "models/hardware/iommu/iommu.hpp"

#include <algorithm>
#include <cstring>

namespace uvasim {
namespace {

// Blocking calls are served again after so many, since each change between the two costs accuracy.
constexpr std::uint32_t hits_of_a_calm = 256;

/// An equal share of the entries, in whole sets if that leaves any.
TlbSettings share_of(TlbSettings whole, std::size_t sharers) {
  whole.entries = std::max<std::uint32_t>(whole.entries / static_cast<std::uint32_t>(sharers), 1);
  whole.ways = std::min(whole.ways, whole.entries);
  if (whole.ways != 0) whole.entries -= whole.entries % whole.ways;
  return whole;
}

constexpr std::uint64_t context_number(RequesterId device, Pasid pasid) {
  return std::uint64_t{device} << 20 | pasid;
}

bool allows(const std::optional<Translation>& page, const Payload& payload, bool modifies) {
  return allows(page, modifies) &&
         payload.get_data_length() <=
             VirtualAddress{payload.get_address()}.left_in(page->page_size());
}

}  // namespace

void IommuSettings::declare(SettingsDeclarer& declarer) {
  declarer.choice("mode", mode, {"disabled", "passthrough", "translate", "nested"},
                  "passthrough looks up the device but leaves its addresses as they are");
  declarer.choice(
      "invalidation", invalidation, {"strict", "lazy"},
      "Whether unmapping waits until the caches have forgotten, or leaves that for later");
  declarer.frequency("clock", clock, "The length of this node's cycles");
  declarer.latency("context_latency", context_latency, "To look up the device of a request");
  declarer.latency("walk_read_latency", walk_read_latency,
                   "What the way to the host's memory adds to each read of a walk");
  declarer.latency("invalidation_latency", invalidation_latency,
                   "From a command to invalidate until the CPU sees that it is done");
  declarer.count("invalidation_slots", invalidation_slots, {1, 4096},
                 "Such commands that it works on at once; others wait in its command queue");
  declarer.count("device_cache.entries", device_cache_entries, {1, 4096},
                 "Devices that it knows without reading their table");
  declarer.count("pasid_cache.entries", pasid_cache_entries, {1, 4096},
                 "The same for a device's PASIDs");
  declarer.count("queue_entries", queue_entries, {1, 4096},
                 "Requests that can be inside; further ones hold up the links");
  declarer.flag("reorders_reads", reorders_reads,
                "A request may overtake a read that waits for a walk");
  declarer.group("iotlb", iotlb);
  declarer.choice("iotlb.partition", partition, {"shared", "by_device"},
                  "Whether each device has an equal share of the entries to itself");
  walker.declare(declarer);
  declarer.group("nested", nested);
}

Iommu::Iommu(const sc_core::sc_module_name& name, const Context& context,
             const IommuSettings& settings, RangeAllocator& table_frames, std::size_t devices)
    : sc_module(name),
      in("in", context.events(), [this](Payload& /*offered*/) { admit(); }),
      out("out", context.events(),
          {.on_ready = [this] { forward(); },
           .on_response = [this](Payload& payload) { in.respond(payload); }}),
      tables("tables", context.events()),
      context_(context),
      events_(context.events()),
      settings_(settings),
      table_frames_(table_frames),
      commands_(context, settings.invalidation_latency.time(settings.clock),
                settings.invalidation_slots),
      device_cache_(context / "device_cache", settings.device_cache_entries, table_frames,
                    std::bind_front(&Iommu::read_table, this)),
      pasid_cache_(context / "pasid_cache", settings.pasid_cache_entries, table_frames,
                   std::bind_front(&Iommu::read_table, this)),
      walker_(context, settings.walker,
              Walker::FetchEntry(std::bind_front(&Iommu::fetch_for_walk, this))),
      entries_free_(settings.queue_entries),
      witness_(context) {
  in.on_blocking_call = [this](auto&... call) { pass_blocking(call...); };
  in.way_on = std::bind_front(&Iommu::way_of, this);
  tables.sideband.flow = Flow::passing;
  const std::size_t parts =
      settings.partition == IotlbPartition::shared ? 1 : std::max<std::size_t>(devices, 1);
  for (unsigned part = 0; part < parts; ++part) {
    iotlbs_.emplace_back(context / "iotlb", share_of(settings.iotlb, parts), part);
  }
  if (settings.mode == IommuMode::nested) {
    second_stage_.emplace(context / "nested", settings.nested, TableMemory{tables, table_frames},
                          [this](PhysicalAddress entry) { return read_table(entry); });
    walker_.set_second_stage(
        [this](PhysicalAddress frame) {
          return events_.now() + second_stage_->time_to_translate(frame);
        },
        settings.nested.page_size);
  }
  if (settings.mode != IommuMode::disabled) {
    lookup_latency_ = settings.context_latency.time(settings.clock);
  }
  if (translates()) lookup_latency_ += settings.iotlb.latency.time(settings.clock);
  context.add_statistic("faults", faults_, "Requests for addresses that their domain lacks");
  context.add_statistic("ats_requests", ats_requests_, "Translations that devices asked for");
  context.add_statistic("page_requests", page_requests_, "Pages that devices asked the OS for");
  walker_.add_holdup(context, users_);
  context.add_wait(Limit::iommu_queue, context.own("queue of requests"), users_, queue_full_);
  context.add_wait(Limit::tlb_misses, context.own("TLB misses and their walks"), users_, missing_);
  context.add_wait(Limit::tlb_misses, context.own("TLB misses and the queue that their walks fill"),
                   users_, missing_in_full_queue_);
  context.add_wait(Limit::page_requests, "the OS's service of devices' page requests", page_users_,
                   requesting_pages_);
}

void Iommu::add_device(const std::string& device, RequesterId id) {
  add_device(device, PageTable(id, tables, table_frames_, settings_.walker.table, context_));
}

void Iommu::add_device(const std::string& device, PageTable domain) {
  const RequesterId id = domain.id();
  const auto earlier = static_cast<std::size_t>(
      std::ranges::count_if(devices_, [](const auto& each) { return each != nullptr; }));
  devices_.resize(std::max<std::size_t>(devices_.size(), id + 1));
  devices_[id] =
      std::make_unique<Device>(Device{std::move(domain), iotlbs_[earlier % iotlbs_.size()]});
  devices_[id]->iotlb.add_to(context_ / "iotlb");
  devices_[id]->iotlb.add_to(context_ / "iotlb" / device);
  device_cache_.add(id);
}

void Iommu::bind(Pasid pasid, const PageTable& table, PageRequestHandler handler) {
  processes_[pasid] = {&table, std::move(handler)};
  for (const auto& device : devices_) {
    if (device) pasid_cache_.add(context_number(device->domain.id(), pasid));
  }
}

Time Iommu::time_to_identify(const Sideband& request, Time time) {
  if (settings_.mode == IommuMode::disabled || request.is_translated || request.is_untimed)
    return {};
  const Time wait = device_cache_.wait_for(request.requester, time);
  if (!request.pasid) return wait;
  return wait +
         pasid_cache_.wait_for(context_number(request.requester, *request.pasid), time + wait);
}

void Iommu::invalidate(const PageTable& table, VirtualAddress address, std::uint64_t bytes) {
  for (Tlb& iotlb : iotlbs_) iotlb.invalidate(table.id(), address, bytes);
  walker_.invalidate(table.id(), address, bytes);
  if (has_granted_pointers_) in.invalidate_pointers();
}

HostTables Iommu::tables_for(RequesterId device) {
  return [this, device](std::optional<Pasid> pasid) -> const PageTable& {
    return table_of(device, pasid);
  };
}

void Iommu::fetch_for_walk(PhysicalAddress entry, EventQueue::Action then) {
  if (fetch_entry) {
    events_.after(settings_.walk_read_latency.time(settings_.clock),
                  [this, entry, then = std::move(then)] { fetch_entry(entry, then); });
    return;
  }
  const Time located = second_stage_ ? second_stage_->time_to_translate(entry) : Time::zero();
  events_.after(located + read_table(entry), std::move(then));
}

Time Iommu::read_table(PhysicalAddress entry) {
  const Time now = events_.now();
  return tables.time_of({entry, PageTable::entry_bytes}, now) - now +
         settings_.walk_read_latency.time(settings_.clock);
}

BusTarget::Way Iommu::way_of(Payload& payload) {
  const Sideband& sideband = sideband_of(payload);
  const VirtualAddress address{payload.get_address()};
  if (!translates() || sideband.is_translated) return {&out, address.value};
  const auto page = table_of(sideband.requester, sideband.pasid).look_up(address);
  if (!page) return {};
  has_granted_pointers_ = true;
  return {&out, page->apply(address).value, page->page_size(), page->writable};
}

// A miss is declined if it may be, and so is all that may have to wait behind it.
void Iommu::pass_blocking(Payload& payload, sc_core::sc_time& delay) {
  Sideband& sideband = sideband_of(payload);
  const Time now = events_.now();
  const Time arrival = now + from_systemc(delay);
  const bool gives_way = sideband.may_decline && !sideband.is_untimed;
  if (gives_way && !sideband.is_translated && (hits_until_calm_ > 0 || now <= miss_arrives_))
    return;
  if (gives_way && (looked_up_ > 0 || in.offered() != nullptr)) sideband.is_trial = true;
  const Time entered = gives_way ? std::max(arrival, entries_free_[next_entry_]) : arrival;
  Time leaves = entered + lookup_latency_ + time_to_identify(sideband, entered);

  const VirtualAddress address{payload.get_address()};
  Counter* outcome = nullptr;
  if (translates() && !sideband.is_translated) {
    Device& device = *devices_.at(sideband.requester);
    const PageTable& table = sideband.pasid ? table_of(0, sideband.pasid) : device.domain;
    Tlb& iotlb = device.tlb;
    std::optional<Translation> page;
    if (const Tlb::Entry* entry = iotlb.find(table.id(), address)) {
      outcome = &device.iotlb.hits;
      page = entry->translation;
    } else if (!gives_way) {
      outcome = &device.iotlb.misses;
      page = walker_.walk_at_once(iotlb, table, address);
      if (!sideband.is_untimed) leaves += time_to_walk(table, address);
    }
    if (!allows(page, payload, payload.is_write() || sideband.atomic)) {
      if (gives_way) miss_arrives_ = leaves;
      if (sideband.may_decline) return;
      ++faults_;
      return payload.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
    }
    if (sideband.message == Message::translation_request) {
      const std::uint64_t answer = encode_page(*page);
      std::memcpy(payload.get_data_ptr(), &answer, sizeof answer);
      ++*outcome;
      ++ats_requests_;
      delay = to_systemc(leaves - now);
      return payload.set_response_status(tlm::TLM_OK_RESPONSE);
    }
    payload.set_address(page->apply(address).value);
  } else if (witness_ && settings_.mode != IommuMode::disabled) [[unlikely]] {
    witness_.note(lookup_latency_, "lets it through");
  }

  sideband.accepted = leaves;
  delay = to_systemc(leaves - now);
  out.socket->b_transport(payload, delay);
  payload.set_address(address.value);
  if (is_declined(payload)) return;
  if (outcome != nullptr) {
    ++*outcome;
    devices_[sideband.requester]->iotlb.hits += sideband.repeats - 1;
  }
  if (gives_way) {
    users_.note(sideband.flow);
    if (sideband.accepted == leaves)
      queue_full_.total += std::max(entered - std::max(arrival, last_entered_), Time::zero());
    last_entered_ = entered;
    entries_free_[next_entry_] = sideband.accepted;
    if (++next_entry_ == entries_free_.size()) next_entry_ = 0;
  }
  sideband.accepted = entered;
}

Time Iommu::time_to_walk(const PageTable& table, VirtualAddress address) {
  Time time{};
  if (!PageTable::in_reach(address)) return time;
  for (std::optional at = table.format().start_of(address); at;
       at = table.format().read(*at, address).next)
    time += read_table(table.format().entry_address(*at, address));
  return time;
}

void Iommu::admit() {
  Payload* payload = in.offered();
  const bool is_full = held_ == settings_.queue_entries;
  // More entries would not help requests that cannot leave.
  queue_full_.set(payload != nullptr && is_full && outgoing_.empty(), events_.now());
  if (payload == nullptr || is_full) return;
  in.accept();
  ++held_;
  Request& request =
      device_of(*payload).queue.emplace_back(Request{payload, modifies_memory(*payload)});
  const Time latency = lookup_latency_ + time_to_identify(sideband_of(*payload), events_.now());
  events_.after(latency, [this, &request] { translate(request); });
}

void Iommu::translate(Request& request) {
  Device& device = device_of(*request.payload);
  const Sideband& sideband = sideband_of(*request.payload);
  users_.note(sideband.flow);
  under_way_ = sideband.under_way;
  ++looked_up_;
  if (!translates() || sideband.is_translated || sideband.message == Message::page_request) {
    if (settings_.mode != IommuMode::disabled) {
      witness_.note(lookup_latency_, "{}",
                    sideband.message == Message::page_request ? "passes the page request to the OS"
                    : sideband.is_translated ? "lets it through: the device has translated it"
                                             : "lets it through untranslated");
    }
    request.translated = true;
    release(device);
    return;
  }
  const VirtualAddress address{request.payload->get_address()};
  const PageTable& table = table_of(sideband.requester, sideband.pasid);
  Tlb& iotlb = device.tlb;
  const Tlb::Entry* entry = iotlb.find(table.id(), address);
  iotlb.note(lookup_latency_, address, entry);
  if (entry != nullptr) {
    ++device.iotlb.hits;
    if (hits_until_calm_ > 0) --hits_until_calm_;
    apply(request, entry->translation);
    return;
  }
  hits_until_calm_ = hits_of_a_calm;
  const bool is_first = walker_.walk(iotlb, table, address, Time::zero(),
                                     [this, &request](auto page) { apply(request, page); });
  ++(is_first ? device.iotlb.misses : device.iotlb.merged);
  note_waits();
}

void Iommu::note_waits() {
  const bool can_fill = under_way_ > settings_.queue_entries;
  missing_.set(can_fill ? 0 : looked_up_, under_way_, events_.now());
  missing_in_full_queue_.set(can_fill ? looked_up_ : 0, settings_.queue_entries, events_.now());
}

void Iommu::apply(Request& request, std::optional<Translation> page) {
  Payload& payload = *request.payload;
  const VirtualAddress address{payload.get_address()};
  request.translated = true;
  if (sideband_of(payload).message == Message::translation_request) {
    const std::uint64_t answer = page ? encode_page(*page) : 0;
    std::memcpy(payload.get_data_ptr(), &answer, sizeof answer);
  } else {
    request.refused = !allows(page, payload, request.modifies);
    if (!request.refused) payload.set_address(page->apply(address).value);
  }
  release(device_of(payload));
}

void Iommu::release(Device& device) {
  for (auto request = device.queue.begin(); request != device.queue.end();) {
    if (!request->translated) {
      if (request->modifies || !settings_.reorders_reads) break;
      ++request;
      continue;
    }
    pass_on(*request);
    --looked_up_;
    request = device.queue.erase(request);
  }
  note_waits();
  forward();
}

void Iommu::pass_on(const Request& request) {
  Payload& payload = *request.payload;
  const Message message = sideband_of(payload).message;
  if (message == Message::none && !request.refused) {
    outgoing_.push_back(&payload);
    return;
  }
  --held_;
  if (message == Message::page_request) {
    request_page(payload);
    return;
  }
  if (request.refused) witness_.note({}, "refuses the request");
  ++(request.refused ? faults_ : ats_requests_);
  payload.set_response_status(request.refused ? tlm::TLM_GENERIC_ERROR_RESPONSE
                                              : tlm::TLM_OK_RESPONSE);
  in.respond(payload);
}

void Iommu::request_page(Payload& payload) {
  ++page_requests_;
  page_users_.note(sideband_of(payload).flow);
  requesting_pages_.begin(events_.now());
  const Process& process = processes_.at(sideband_of(payload).pasid.value());
  const PageRequest request{
      sideband_of(payload).requester, {payload.get_address()}, *payload.get_data_ptr() != 0};
  process.handler(request, [this, &payload, since = events_.now(),
                            mark = witness_.mark()](bool is_there) {
    requesting_pages_.end(events_.now());
    witness_.take_back(mark);
    witness_.note(events_.now() - since, "the OS {}",
                  is_there ? "has mapped the page" : "has no such page");
    payload.set_response_status(is_there ? tlm::TLM_OK_RESPONSE : tlm::TLM_GENERIC_ERROR_RESPONSE);
    in.respond(payload);
  });
}

void Iommu::forward() {
  for (; out.ready() && !outgoing_.empty(); --held_) {
    Payload& payload = *outgoing_.front();
    outgoing_.pop_front();
    out.send(payload);
  }
  admit();
}

}  // namespace uvasim
