#include "models/driver/spaces/address_range.hpp"

#include <fmt/format.h>

#include <iterator>
#include <utility>

namespace uvasim::driver {
namespace {

constexpr std::size_t freed_remembered = 64;

std::uint64_t span_of(const Allocation& allocation) {
  return allocation.mapped_bytes + allocation.page_size;
}

std::optional<VirtualAddress> given_address_of(const Allocation& allocation) {
  const AllocationRequest& request = allocation.request;
  return request.view_of ? request.view_of->at : request.at;
}

std::uint64_t distance_between(VirtualAddress start, std::uint64_t bytes, VirtualAddress address) {
  if (address < start) return start - address;
  return address - start < bytes ? 0 : address - start - bytes + 1;
}

std::string describe_buffer(const Allocation& allocation, const Hardware& hardware) {
  const bool is_in_node = allocation.owner() || allocation.request.expander;
  const std::string memory = (is_in_node ? "on " : "") + hardware.memory_of(allocation);
  return fmt::format("{}buffer '{}' ({}, {})", allocation.is_freed ? "the freed " : "",
                     allocation.name(), format_bytes(allocation.bytes()), memory);
}

}  // namespace

std::optional<VirtualAddress> AddressRange::add(const AllocationPtr& allocation,
                                                std::uint64_t alignment) {
  if (const auto given = given_address_of(*allocation);
      given && allocation->first_page == VirtualAddress{}) {
    live_[*given] = allocation;
    return given;
  }
  std::uint64_t& next = allocation->owner() ? next_for_devices_ : next_for_host_;
  const auto start = free_.allocate(span_of(*allocation), alignment, next);
  if (!start) return std::nullopt;
  next = *start + span_of(*allocation);
  live_[{*start}] = allocation;
  return VirtualAddress{*start};
}

std::optional<VirtualAddress> AddressRange::reserve(std::uint64_t bytes, std::uint64_t alignment,
                                                    VirtualAddress wanted) {
  const bool has_wish = wanted != VirtualAddress{};
  const auto start =
      free_.allocate(bytes, alignment, has_wish ? wanted.value : next_for_reserving_);
  if (!start) return std::nullopt;
  next_for_reserving_ = std::max(next_for_reserving_, *start + bytes);
  return VirtualAddress{*start};
}

void AddressRange::remove(VirtualAddress first_page) {
  if (freed_.size() == freed_remembered) freed_.pop_front();
  freed_.emplace_back(first_page, std::move(live_.extract(first_page).mapped()));
  const Allocation& freed = *freed_.back().second;
  if (given_address_of(freed) != first_page) free_.release(first_page.value, span_of(freed));
}

std::optional<Place> AddressRange::find(VirtualAddress address) const {
  auto after = live_.upper_bound(address);
  if (after == live_.begin()) return std::nullopt;
  const auto& [first_page, allocation] = *--after;
  if (address - first_page >= allocation->mapped_bytes) return std::nullopt;
  return Place{allocation, address - first_page - allocation->lead()};
}

std::string AddressRange::describe(VirtualAddress address, const Hardware& hardware) const {
  const Allocation* nearest = nullptr;
  VirtualAddress start;
  std::uint64_t distance = 0;
  const auto consider = [&](VirtualAddress first_page, const Allocation& allocation) {
    const VirtualAddress own_start = first_page + allocation.lead();
    const std::uint64_t own_distance = distance_between(own_start, allocation.bytes(), address);
    if (nearest != nullptr && own_distance >= distance) return;
    nearest = &allocation;
    start = own_start;
    distance = own_distance;
  };
  const auto after = live_.upper_bound(address);
  if (after != live_.begin()) consider(std::prev(after)->first, *std::prev(after)->second);
  if (after != live_.end()) consider(after->first, *after->second);
  for (const auto& [first_page, allocation] : freed_) consider(first_page, *allocation);
  if (nearest == nullptr) return "in no buffer";

  const std::string buffer = describe_buffer(*nearest, hardware);
  if (distance == 0) return fmt::format("at offset {} in {}", address - start, buffer);
  if (distance > 64 * GiB) {
    return fmt::format("far from any buffer; the nearest is {} at {:#x}", buffer, start.value);
  }
  if (address < start) return fmt::format("{} before {}", format_bytes(distance), buffer);
  if (distance == 1) return "just past the end of " + buffer;
  return fmt::format("{} past the end of {}", format_bytes(distance - 1), buffer);
}

}  // namespace uvasim::driver
