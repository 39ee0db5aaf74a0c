// The program's own pages, while they lie in the simulated memory.

#include <fmt/format.h>

#include <algorithm>
#include <iterator>

#include "models/frontends/cuda/memory/allocations.hpp"
#include "sim/base/lookup.hpp"

namespace uvasim::runtime {
namespace {

constexpr unsigned register_read_only = 8;  // cudaHostRegisterReadOnly

bool could_be_programs(std::uint64_t address, std::uint64_t bytes) {
  constexpr std::uint64_t user_space_end = 256 * TiB;
  return address >= base_page_size && address < user_space_end && bytes <= user_space_end - address;
}

}  // namespace

bool Allocations::is_registered(std::uint64_t address, std::uint64_t bytes) const {
  const auto after = registrations_.lower_bound(address + bytes);
  return after != registrations_.begin() &&
         std::prev(after)->first + std::prev(after)->second.bytes > address;
}

bool Allocations::has_registration_for(std::uint64_t address, std::uint64_t bytes) const {
  const auto after = registrations_.upper_bound(address);
  return after != registrations_.begin() &&
         std::prev(after)->first + std::prev(after)->second.bytes >= address + bytes;
}

// Null if the program has no such pages.
driver::AllocationPtr Allocations::borrow(VirtualAddress start, std::uint64_t bytes,
                                          bool is_registered, bool is_read_only) {
  driver::AllocationPtr loan =
      process_.assume({.name = is_registered ? next_name("registered") : "host memory",
                       .bytes = bytes,
                       .page_size = base_page_size,
                       .is_internal = !is_registered,
                       .at = start,
                       .is_read_only = is_read_only});
  process_.populate(*loan);
  if (view_.add(loan)) return loan;
  process_.drop(loan);
  return nullptr;
}

bool Allocations::borrow_page(DeviceId gpu, VirtualAddress address, bool is_write) {
  const VirtualAddress page = address.page_start(base_page_size);
  if (!process_.facts_of(gpu).reaches_pageable || link::is_in_window(page.value) ||
      !could_be_programs(page.value, base_page_size))
    return false;
  if (!process_.find({std::nullopt, page})) {
    const std::optional<bool> is_writable = view_.is_writable(page, base_page_size);
    if (!is_writable) return false;
    std::vector<std::uint64_t> present;
    const bool is_fresh =
        remote_.add_present_pages(page.value, base_page_size, present) && present.empty();
    if (auto loan = borrow(page, base_page_size, false, !*is_writable)) {
      process_.map_in_place(loan);
      if (is_fresh) process_.make_untouched(*loan);
      (is_fresh ? pairs.fresh : pairs.shared) += driver::ranges_of(page.value, base_page_size);
      borrowed_pages_.push_back(std::move(loan));
    }
  }
  return process_.is_mapped(gpu, page, is_write);
}

void Allocations::return_pages() {
  for (const driver::AllocationPtr& loan : std::exchange(borrowed_pages_, {})) {
    view_.remove(*loan);
    process_.drop(loan);
  }
}

Task<> Allocations::register_range(driver::HostThread& host, Buffer buffer, std::uint64_t address,
                                   std::uint64_t bytes) {
  require(could_be_programs(address, bytes));
  if (!borrowed_pages_.empty()) {
    const driver::Commands work = process_.all_work();
    co_await host.wait_for(work);
    return_pages();
  }
  const std::optional<bool> is_writable = view_.is_writable({address}, bytes);
  const bool only_reads = (buffer.flags & register_read_only) != 0;
  require(is_writable && (*is_writable || only_reads));
  // Another range, which kernels do write, may come to share a page that this one does not fill.
  const bool is_read_only =
      !*is_writable || (only_reads && (address | bytes) % base_page_size == 0);

  Registration registration{std::move(buffer), bytes};
  VirtualAddress start{round_down(address, base_page_size)};
  VirtualAddress end{round_up(address + bytes, base_page_size)};
  if (const auto first = process_.find({std::nullopt, start})) {
    registration.loans.push_back(first->allocation);
    start = first->allocation->first_page + first->allocation->mapped_bytes;
  }
  if (const auto last = process_.find({std::nullopt, {end.value - 1}}); last && start < end) {
    registration.loans.push_back(last->allocation);
    end = last->allocation->first_page;
  }
  if (start < end) {
    registration.loans.push_back(borrow(start, end - start, true, is_read_only));
    require(registration.loans.back() != nullptr);
    report(*registration.loans.back());
  }
  const driver::AllocationPtr newest = registration.loans.back();
  registration.buffer.allocation = newest;
  registrations_[address] = std::move(registration);
  co_await pairs.register_pages(host, newest);
}

Task<> Allocations::unregister_range(driver::HostThread& host, std::uint64_t address) {
  const auto entry = registrations_.extract(address);
  require(!entry.empty());
  for (const driver::AllocationPtr& loan : entry.mapped().loans) {
    const auto shares_it = [&](const auto& other) { return is_among(loan, other.second.loans); };
    if (std::ranges::any_of(registrations_, shares_it)) continue;
    const driver::Commands work = process_.all_work();
    co_await host.wait_for(work);
    co_await pairs.unregister_pages(host, loan);
    view_.remove(*loan);
    if (!loan->is_freed) process_.drop(loan);
  }
}

}  // namespace uvasim::runtime
