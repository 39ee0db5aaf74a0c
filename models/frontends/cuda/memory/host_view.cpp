#include "models/frontends/cuda/memory/host_view.hpp"

#include <sys/mman.h>

#include <algorithm>

#include "sim/base/diagnostics.hpp"

namespace uvasim::runtime {

using driver::block_bytes;
using driver::PageMask;
using OrderKind = link::Order::Kind;

Orders orders_for(OrderKind kind, const driver::Allocation& allocation, std::uint64_t bytes,
                  std::uint64_t address, const driver::Layout& layout) {
  const std::uint64_t lead = kind == OrderKind::map ? 0 : allocation.lead();
  const bool is_managed = allocation.is(driver::MemoryKind::managed);
  Orders orders;
  for (std::uint64_t done = 0; done < bytes; done += orders.back().bytes) {
    const Extent frames = *allocation.frames.from(lead + done);
    orders.push_back({kind, address + layout.offset_of(done),
                      std::min({bytes - done, frames.bytes, layout.adjacent_from(done)}),
                      frames.address.value,
                      is_managed || allocation.rights ? PROT_NONE : PROT_READ | PROT_WRITE});
  }
  return orders;
}

bool HostView::add(const driver::AllocationPtr& allocation) {
  const VirtualAddress start = allocation->first_page;
  const std::uint64_t bytes = allocation->mapped_bytes;
  const bool is_loan = allocation->request.at.has_value();
  if (is_loan ? !lend(*allocation)
              : !process_.obey(orders_for(OrderKind::map, *allocation, bytes, start.value))) {
    return false;
  }
  mapped_[start] = allocation;
  if (is_loan) return true;  // other data may share its pages, so they stay open

  for (std::uint64_t offset = 0; offset < bytes; offset += block_bytes) {
    Rights rights;
    if (!allocation->is(driver::MemoryKind::managed) && !allocation->rights) {
      rights.read = rights.write =
          driver::page_range(0, std::min(block_bytes, bytes - offset) / base_page_size);
    }
    blocks_[start + offset] = {rights, {~PageMask(), ~PageMask()}, rights};
    touched_blocks_.insert(start + offset);
  }
  return true;
}

void HostView::remove(const driver::Allocation& allocation) {
  const VirtualAddress start = allocation.first_page;
  const VirtualAddress end = start + allocation.mapped_bytes;
  if (!mapped_.contains(start) || mapped_[start].get() != &allocation) return;
  if (allocation.request.at) {
    take_back(allocation);
  } else {
    process_.obey({{OrderKind::unmap, start.value, allocation.mapped_bytes}});
  }
  blocks_.erase(blocks_.lower_bound(start), blocks_.lower_bound(end));
  touched_blocks_.erase(touched_blocks_.lower_bound(start), touched_blocks_.lower_bound(end));
  mapped_.erase(start);
}

std::optional<bool> HostView::is_writable(VirtualAddress start, std::uint64_t bytes) {
  const auto pieces = process_.mappings().pieces_of(start.value, bytes);
  if (!pieces) return std::nullopt;
  return std::ranges::all_of(
      *pieces, [](const auto& piece) { return (piece.protection & PROT_WRITE) != 0; });
}

bool HostView::lend(const driver::Allocation& loan) {
  for (const auto& [offset, frames] : loan.frames) {
    const std::uint64_t start = loan.first_page.value + offset;
    const auto pieces = process_.mappings().pieces_of(start, frames.bytes);
    const auto is_lent = [&, first = frames.address](const Mappings::Piece& piece) {
      return lend(piece, first + (piece.address - start));
    };
    if (!pieces || !std::ranges::all_of(*pieces, is_lent)) {
      take_back(loan);
      return false;
    }
  }
  return true;
}

bool HostView::lend(const Mappings::Piece& piece, PhysicalAddress frames) {
  if (piece.is_shared) {  // moving it would cut it off from its file, and from its other users
    std::byte* const pages = process_.mappings().map_too(piece);
    if (pages != nullptr) frames_.adopt(frames, {pages, piece.bytes});
    return pages != nullptr;
  }
  const bool is_moved = process_.obey(
      {{OrderKind::lend, piece.address, piece.bytes, frames.value, piece.protection}});
  if (is_moved) moved_[piece.address] = piece;
  return is_moved;
}

// The frames let go of shared pages when they are freed.
void HostView::take_back(const driver::Allocation& loan) {
  const auto first = moved_.lower_bound(loan.first_page.value);
  const auto last = moved_.lower_bound(loan.first_page.value + loan.mapped_bytes);
  for (auto entry = first; entry != last; ++entry) {
    const Mappings::Piece& piece = entry->second;
    process_.obey({{OrderKind::take_back, piece.address, piece.bytes, 0, piece.protection}});
  }
  moved_.erase(first, last);
  process_.mappings().forget();
}

void HostView::allow(VirtualAddress start, const PageMask& readable, const PageMask& writable) {
  const auto entry = blocks_.find(start);
  if (entry == blocks_.end()) return;
  entry->second.allowed = {readable, writable};
  Orders orders;
  update(*entry, orders);
  protect(orders);
}

void HostView::follow_right(const driver::Allocation& allocation) {
  const driver::Right right = allocation.right_of(std::nullopt);
  const PageMask all = ~PageMask();
  for (std::uint64_t offset = 0; offset < allocation.mapped_bytes; offset += block_bytes) {
    allow(allocation.first_page + offset, right != driver::Right::none ? all : PageMask(),
          right == driver::Right::write ? all : PageMask());
  }
}

void HostView::catch_touches() {
  Orders orders;
  for (const VirtualAddress start : std::exchange(touched_blocks_, {})) {
    const auto entry = blocks_.find(start);
    entry->second.touched = {};
    update(*entry, orders);
  }
  protect(orders);
}

void HostView::note_touch(VirtualAddress address, bool is_write) {
  const auto entry = block_of(address);
  if (entry == blocks_.end()) return;
  const std::size_t page = (address - entry->first) / base_page_size;
  entry->second.touched.read.set(page);
  if (is_write) entry->second.touched.write.set(page);
  touched_blocks_.insert(entry->first);
  Orders orders;
  update(*entry, orders);
  protect(orders);
}

void HostView::hold(const std::vector<std::uint64_t>& pages, bool is_held) {
  Orders orders;
  for (const std::uint64_t page : pages) {
    const auto entry = block_of({page});
    if (entry == blocks_.end()) continue;
    entry->second.held[(page - entry->first.value) / base_page_size] = is_held;
    update(*entry, orders);
  }
  protect(orders);
}

bool HostView::is_readable(VirtualAddress address) {
  const auto entry = block_of(address);
  return entry != blocks_.end() &&
         entry->second.applied.read[(address - entry->first) / base_page_size];
}

HostView::Blocks::iterator HostView::block_of(VirtualAddress address) {
  auto after = blocks_.upper_bound(address);
  if (after == blocks_.begin() || address - (--after)->first >= block_bytes) return blocks_.end();
  return after;
}

void HostView::update(Blocks::value_type& entry, Orders& orders) {
  Block& block = entry.second;
  const Rights wanted{block.allowed.read & block.touched.read & ~block.held,
                      block.allowed.write & block.touched.write & ~block.held};
  const PageMask changed =
      (wanted.read ^ block.applied.read) | (wanted.write ^ block.applied.write);
  const auto set = [&](const PageMask& pages, int protection) {
    driver::for_each_run(pages & changed, [&](std::uint64_t first, std::uint64_t count) {
      orders.push_back({OrderKind::protect, entry.first.value + first * base_page_size,
                        count * base_page_size, 0, protection});
    });
  };
  set(~wanted.read, PROT_NONE);
  set(wanted.read & ~wanted.write, PROT_READ);
  set(wanted.write, PROT_READ | PROT_WRITE);
  block.applied = wanted;
}

void HostView::protect(const Orders& orders) {
  changes_ += orders.size();
  if (process_.obey(orders) || !process_.is_alive()) return;
  throw InputError({},
                   "the program's managed pages lie in more pieces than Linux lets it map; raise "
                   "vm.max_map_count, or use a driver.prefetcher");
}

}  // namespace uvasim::runtime
