#include "models/frontends/trace/regions.hpp"

#include <algorithm>
#include <map>

#include "models/hardware/cpu/access_streams.hpp"

namespace uvasim::frontend {
namespace {

using driver::Range;
using driver::Ranges;

Range span_of(trace::PageRange pages) { return {pages.address(), pages.address() + pages.bytes()}; }

}  // namespace

Ranges addresses_of(const trace::Script& script, trace::Stored<trace::PageRange> pages) {
  Ranges all;
  for (const trace::PageRange range : script.spool.load(pages)) all += span_of(range);
  return all;
}

namespace {

// Every buffer takes whole pages, so undeclared regions that lie in one page become one buffer.
void join_within_pages(std::vector<trace::Region>& regions, std::uint64_t page_size) {
  std::vector<trace::Region> joined;
  for (trace::Region& region : regions) {
    trace::Region* last = joined.empty() ? nullptr : &joined.back();
    if (last == nullptr || last->is_declared || region.is_declared ||
        (span_of(last->pages).upper() - 1) / page_size != region.pages.address() / page_size) {
      joined.push_back(std::move(region));
      continue;
    }
    last->pages.end = region.pages.end;
    last->is_mapped = last->is_mapped || region.is_mapped;
    std::vector<trace::Processors::Index> users;
    std::ranges::set_union(last->users, region.users, std::back_inserter(users));
    last->users = std::move(users);
  }
  regions = std::move(joined);
}

}  // namespace

// Foresees the inputs and outputs. A declared buffer is an input, or written by a kernel, as a
// whole, like a scenario's.
Regions::Regions(trace::Script& script, driver::Placement& placement)
    : script_(script), placement_(placement) {
  join_within_pages(script_.regions, placement.host().process().host_page_size());
  buffers_.resize(script_.regions.size());
  Ranges written;
  auto phases = script_.phases.cursor();
  while (const std::optional<trace::Phase> phase = phases.next()) {
    const Ranges fresh = addresses_of(script_, phase->reads) - written - inputs_;
    inputs_ += with_declared(fresh);
    const bool is_by_device = side_of(phase->processor).has_value();
    for (const Part& part : split(fresh)) {
      if (is_by_device && !part.region->is_declared)
        assumed_bytes_ += driver::bytes_in(part.ranges);
    }
    const Ranges writes = addresses_of(script_, phase->writes);
    if (phase->kind == trace::Phase::Kind::upload) {
      uploads_ += writes - written;
    } else if (is_by_device) {
      outputs_ += with_declared(writes);
    }
    written += phase->kind == trace::Phase::Kind::kernel ? with_declared(writes) : writes;
  }
  for (const trace::Region& region : script_.regions) {
    if (region.is_input) inputs_ += span_of(region.pages);
  }
}

Task<> Regions::allocate(bool is_one_shot) {
  for (std::size_t index = 0; index < buffers_.size(); ++index) {
    Task call = placement_.allocate(request_for(script_.regions[index]),
                                    is_one_shot ? driver::Charge::full : driver::Charge::none);
    const driver::BufferPtr buffer = co_await call;
    placement_.host().process().declare_filled(*buffer->first().start.allocation);
    buffers_[index] = buffer;
  }
  for (const Part& part : split(inputs_))
    part.buffer->note_write(part.buffer->first(), part.ranges);
  if (!is_one_shot) co_return;
  for (const Part& part : split(inputs_ + uploads_)) {
    Task<> writing = pass_over(part, true, [](const driver::MirrorCopy& /*none*/) {});
    co_await writing;
  }
}

Task<> Regions::release(driver::Operands::OnCopy on_copy) {
  for (const Part& part : split(outputs_)) co_await pass_over(part, false, on_copy);
  for (const driver::BufferPtr& buffer : buffers_) co_await placement_.free(buffer);
}

Task<> Regions::pass_over(Part part, bool is_write, driver::Operands::OnCopy on_copy) {
  if (part.buffer->first().start.allocation->owner()) co_return;
  driver::Operands operands(placement_, {}, std::move(on_copy));
  const driver::Use use{part.buffer, std::nullopt, is_write ? Ranges() : part.ranges};
  const driver::Pointer start = co_await operands.add(use);
  const driver::Commands earlier = operands.earlier_work();
  co_await placement_.host().wait_for(earlier);
  for (const Range& range : part.ranges) {
    const std::uint64_t bytes = range.upper() - range.lower();
    const std::uint64_t lines = bytes / cpu::line_bytes;
    cpu::PatternStream::Shape shape{start.address + range.lower(), bytes, lines};
    if (is_write) shape.stored_value = 0;
    cpu::PatternStream accesses(shape, AddressPattern(lines, cpu::line_bytes));
    co_await placement_.host().execute(accesses);
  }
}

driver::BufferRequest Regions::request_for(const trace::Region& region) const {
  using driver::Memory;
  const driver::HostProcess& process = placement_.host().process();
  driver::BufferRequest request{region.name, region.pages.bytes()};
  for (const trace::Processors::Index user : region.users) {
    const Side device = side_of(user);
    if (!request.device) request.device = device;
    if (device && !process.is_gpu(device)) request.cards.push_back(*device);
  }
  if (!region.is_declared && !request.cards.empty()) request.memory = Memory::for_cards;
  if (region.is_mapped) request.memory = Memory::pageable;

  const std::map<std::string_view, Memory> kinds{{"pageable", Memory::pageable},
                                                 {"pinned", Memory::pinned},
                                                 {"managed", Memory::managed},
                                                 {"mirrored", Memory::mirrored}};
  if (kinds.contains(region.memory)) request.memory = kinds.at(region.memory);
  if (region.memory.starts_with(trace::pair_prefix)) request.memory = Memory::host_of_pair;
  request.expander = process.find_memory_node(region.memory);
  if (request.expander) request.memory = Memory::pinned;
  for (driver::DeviceId device = 0; device < process.device_count(); ++device) {
    const bool is_of_pair =
        region.memory == std::string(trace::pair_prefix) + process.name_of(device);
    if (!is_of_pair && process.name_of(device) != region.memory) continue;
    request.memory = is_of_pair ? Memory::device_of_pair : Memory::device;
    request.device = device;
  }
  return request;
}

driver::BufferOffset Regions::find(std::uint64_t address) const {
  const std::size_t index = first_reaching(address);
  return {buffers_[index], address - script_.regions[index].pages.address()};
}

driver::Place Regions::place_on(Side side, std::uint64_t address) const {
  const auto [buffer, offset] = find(address);
  return (buffer->is_mirrored ? buffer->halves.at(side) : buffer->first()).start + offset;
}

std::vector<Regions::Part> Regions::split(const Ranges& addresses) const {
  std::vector<Part> parts;
  for (const Range& range : addresses) {
    for (std::size_t index = first_reaching(range.lower()); index < buffers_.size(); ++index) {
      const trace::Region& region = script_.regions[index];
      const Range common = range & span_of(region.pages);
      if (is_empty(common)) break;
      if (parts.empty() || parts.back().region != &region)
        parts.push_back({&region, buffers_[index]});
      const std::uint64_t start = region.pages.address();
      parts.back().ranges += Range(common.lower() - start, common.upper() - start);
    }
  }
  return parts;
}

Ranges Regions::with_declared(Ranges addresses) const {
  for (const Part& part : split(addresses)) {
    if (part.region->is_declared) addresses += span_of(part.region->pages);
  }
  return addresses;
}

std::size_t Regions::first_reaching(std::uint64_t address) const {
  const std::vector<trace::Region>& regions = script_.regions;
  const auto found = std::partition_point(regions.begin(), regions.end(), [=](const auto& each) {
    return each.pages.end <= address / trace::page_bytes;
  });
  return static_cast<std::size_t>(found - regions.begin());
}

}  // namespace uvasim::frontend
