#include "models/frontends/trace/placement.hpp"

#include <algorithm>

namespace uvasim::frontend {
namespace {

using trace::PageRange;

// Pages that are this near are taken to be of one array, and travel together.
constexpr std::uint64_t joined_gap_pages = 64;

}  // namespace

Placement::Placement(const std::vector<trace::Region>& regions, driver::Driver& driver,
                     driver::HostThread& host, IssuedWork& work)
    : driver_(driver), host_(host), work_(work) {
  for (const trace::Region& region : regions) buffers_.push_back({&region});
}

Task<> Placement::allocate() {
  driver::MemoryManager& memory = host_.process().memory;
  for (Buffer& buffer : buffers_) {
    if (!buffer.halves.empty()) continue;
    const driver::AllocationRequest request = request_for(buffer);
    if (request.kind == driver::MemoryKind::device) {
      co_await host_.make_room(request.device, request.bytes);
    }
    const driver::AllocationPtr allocation = memory.allocate(request);
    memory.populate(*allocation);
    driver_.observers.notify(&driver::Observer::on_fill, *allocation, 0, request.bytes);
    buffer.halves[allocation->owner()] = allocation;
    newest_[allocation->owner()].add(buffer.region->pages);
  }
}

driver::AllocationRequest Placement::request_for(Buffer& buffer) const {
  using driver::DefaultMemory;
  using driver::MemoryKind;
  const trace::Region& region = *buffer.region;
  const driver::DriverSettings& settings = driver_.settings;
  driver::AllocationRequest request{region.name, region.pages.bytes()};

  std::string_view memory = region.memory;
  if (memory.empty()) {
    constexpr std::array<std::string_view, 4> names{"mirrored", "pinned", "pageable", "managed"};
    memory = names.at(static_cast<std::size_t>(settings.default_memory));
  }
  for (const trace::Processors::Index user : region.users) {
    const Side device = side_of(user);
    if (!device || driver_.hardware.paging(*device) != nullptr) continue;
    // As a card's driver would, unless it can share the process's pages.
    if (!region.is_declared && memory != "pageable") memory = "pinned";
    if (const auto limit = driver_.system.mapper(*device).frame_limit(); memory == "pinned") {
      if (limit) request.below = std::min(*limit, request.below.value_or(*limit));
    }
  }

  buffer.is_mirrored = memory == "mirrored";
  if (memory == "pinned" ||
      (buffer.is_mirrored && settings.mirror_memory == driver::HostMemory::pinned)) {
    request.kind = MemoryKind::pinned;
  }
  if (memory == "managed") request.kind = MemoryKind::managed;
  for (driver::DeviceId device = 0; device < driver_.hardware.devices.size(); ++device) {
    if (driver_.hardware.name_of(device) != memory) continue;
    request.kind = MemoryKind::device;
    request.device = device;
  }
  for (std::size_t node = 0; node < driver_.hardware.expanders.size(); ++node) {
    if (driver_.hardware.expanders[node]->node_name != memory) continue;
    request.kind = MemoryKind::pinned;
    request.expander = node;
  }
  return request;
}

Task<> Placement::make_halves(Side side, PageRange pages) {
  const std::vector<PageRange> parts = split(pages);
  for (const PageRange part : parts) {
    Buffer& buffer = buffer_at(part.address());
    if (!buffer.is_mirrored || buffer.halves.contains(side)) continue;
    const driver::AllocationRequest half{buffer.region->name, buffer.region->pages.bytes(),
                                         driver::MemoryKind::device, *side};
    co_await host_.make_room(*side, half.bytes);
    const driver::AllocationPtr allocation = host_.process().memory.allocate(half);
    driver_.observers.notify(&driver::Observer::on_fill, *allocation, 0, half.bytes);
    buffer.halves[side] = allocation;
  }
}

Task<> Placement::prepare(Side side, const std::vector<PageRange>& reads,
                          const std::vector<PageRange>& writes, const std::string& stream) {
  // A page that is written first is needed only if it holds something.
  trace::Pages needed;
  for (const PageRange range : reads) needed.add(range);
  trace::Pages touched = needed;
  for (const PageRange range : writes) {
    touched.add(range);
    for (const PageRange part : used_.present(range)) needed.add(part);
  }

  const std::vector<PageRange> all = touched.ranges(joined_gap_pages);
  for (const PageRange range : all) {
    co_await make_halves(side, range);
    const std::vector<PageRange> parts = split(range);
    for (const PageRange part : parts) {
      Buffer& buffer = buffer_at(part.address());
      if (side && !buffer.is_mirrored) co_await open_in_place(buffer, *side, part, stream);
    }
  }
  const std::vector<PageRange> wanted = needed.ranges(joined_gap_pages);
  for (const PageRange range : wanted) {
    const std::vector<PageRange> parts = split(range);
    for (const PageRange part : parts) {
      Buffer& buffer = buffer_at(part.address());
      if (!buffer.is_mirrored || newest_[side].contains(part)) continue;
      co_await bring(buffer, side, buffer.region->is_declared ? buffer.region->pages : part,
                     stream);
    }
  }
  for (const PageRange range : reads) used_.add(range);
  for (const PageRange range : writes) note_write(side, range);
}

Task<> Placement::bring(Buffer& buffer, Side side, PageRange pages, const std::string& stream) {
  for (const auto& half : buffer.halves) {
    const Side from = half.first;
    std::vector<PageRange> parts;
    for (const PageRange missing : newest_[side].absent(pages)) {
      for (const PageRange part : newest_[from].present(missing)) parts.push_back(part);
    }
    for (const PageRange part : parts) {
      for (const PageRange unused : used_.absent(part)) {
        if (!buffer.region->is_declared) assumed_bytes_ += unused.bytes();
      }
      const driver::CopyRequest request{locate(from, part.address()).place.pointer(),
                                        locate(side, part.address()).place.pointer(), part.bytes(),
                                        driver::CopyRequest::Direction{!from, !side}};
      driver::Queueing queueing = work_.queueing(stream);
      add_arrivals(from, part, queueing.after);
      add_arrivals(side, part, queueing.after);
      const driver::CommandPtr copy = co_await host_.copy(request, queueing);
      work_.add(stream, copy);
      buffer.arrivals[side] = copy;
      newest_[side].add(part);
    }
  }
}

// A buffer whose memory the trace names was made reachable by the program that used it.
Task<> Placement::open_in_place(Buffer& buffer, driver::DeviceId device, PageRange pages,
                                const std::string& stream) {
  const Spot start = locate(device, pages.address());
  const driver::Allocation& allocation = *start.place.allocation;
  if (driver_.settings.paging.prefetch_on_launch && driver_.hardware.kernels(device) != nullptr) {
    const driver::Queueing queueing = work_.queueing(stream);
    work_.add(stream,
              co_await host_.prefetch(start.place.pointer(), pages.bytes(), device, queueing));
  }
  if (buffer.region->memory.empty() || allocation.is_reachable_by(device)) co_return;
  if (allocation.owner() && driver_.hardware.kernels(device) != nullptr) {
    co_await host_.set_peer_access(device, *allocation.owner(), true);
  } else {
    co_await host_.set_registered(start.place.pointer(), device, true);
  }
}

void Placement::add_arrivals(Side side, PageRange pages, driver::Commands& after) {
  for (const PageRange part : split(pages)) {
    const driver::CommandPtr& arrival = buffer_at(part.address()).arrivals[side];
    if (arrival && (after.empty() || after.back() != arrival)) after.push_back(arrival);
  }
}

void Placement::note_write(Side side, PageRange pages) {
  used_.add(pages);
  for (auto& [other, newest] : newest_) {
    if (other != side) newest.remove(pages);
  }
  newest_[side].add(pages);
}

Placement::Spot Placement::locate(Side side, std::uint64_t address) {
  const Buffer& buffer = buffer_at(address);
  const std::uint64_t offset = address - buffer.region->pages.address();
  return {{buffer.is_mirrored ? buffer.halves.at(side) : buffer.halves.begin()->second, offset},
          buffer.region->pages.bytes() - offset};
}

std::optional<Side> Placement::holder_of(PageRange pages, Side preferred) {
  if (newest_[preferred].contains(pages)) return std::make_optional(preferred);
  for (const auto& [side, newest] : newest_) {
    if (newest.contains(pages)) return std::make_optional(side);
  }
  return std::nullopt;
}

std::size_t Placement::first_reaching(std::uint64_t page) const {
  const auto found =
      std::partition_point(buffers_.begin(), buffers_.end(),
                           [=](const Buffer& each) { return each.region->pages.end <= page; });
  return static_cast<std::size_t>(found - buffers_.begin());
}

std::vector<PageRange> Placement::split(PageRange pages) const {
  std::vector<PageRange> parts;
  for (std::size_t index = first_reaching(pages.first); index < buffers_.size(); ++index) {
    const PageRange part = buffers_[index].region->pages.within(pages);
    if (part.is_empty()) break;
    parts.push_back(part);
  }
  return parts;
}

}  // namespace uvasim::frontend
