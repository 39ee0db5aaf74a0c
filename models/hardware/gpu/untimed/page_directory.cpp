#include "models/hardware/gpu/untimed/page_directory.hpp"

#include <algorithm>

namespace uvasim::gpu {

PageDirectory::PageDirectory(SharedParts& shared, DirectPort& port) : shared_(shared), port_(port) {
  port.on_withdrawn = std::bind_front(&PageDirectory::withdraw, this);
}

simt::DirectPage PageDirectory::known(SpaceId space, std::uint64_t address, bool is_write) const {
  const auto found =
      PageTable::in_reach({address}) ? regions_.find(key_of(space, address)) : regions_.end();
  if (found == regions_.end()) return {};
  const Region& region = found->second;
  if (holds(region.whole, is_write)) return {region.whole.bytes, true, region.whole.kind == remote};
  if (!region.pages) return {};
  const Page& page = (*region.pages)[address / base_page_size % region_pages];
  return holds(page, is_write) ? simt::DirectPage{page.bytes, false, page.kind == remote}
                               : simt::DirectPage();
}

simt::DirectPage PageDirectory::find(const PageTable& table, std::uint64_t address, bool is_write,
                                     bool will_fill) {
  if (const simt::DirectPage page = known(table.id(), address, is_write); page.bytes != nullptr)
    return page;
  const std::optional<Translation> mapped = table.look_up({address});
  if (!allows(mapped, is_write) || port_.is_cached(mapped->frame)) return {};
  const PhysicalAddress frame = mapped->apply({address});
  const bool is_own = port_.is_own(frame);
  if (is_write && is_own && !port_.find(frame, false).is_writable) ++chunks_made_;

  MemoryPort::Granted granted;
  if (mapped->page_size() >= region_bytes && !port_.find(frame, is_write, will_fill).bytes.empty())
    granted = port_.find(frame.page_start(region_bytes), false);
  const bool is_large = granted.bytes.size() >= region_bytes;
  if (!is_large) granted = port_.find(frame.page_start(base_page_size), is_write, will_fill);
  if (granted.bytes.empty()) return {};

  const Kind kind = !is_own ? remote : granted.is_writable ? kept : unwritten;
  if (kind == kept) kept_chunks_.insert(frame.value / PhysicalMemory::chunk_bytes);
  Region& region = regions_[key_of(table.id(), address)];
  if (!is_large && !region.pages) region.pages = std::make_unique<std::array<Page, region_pages>>();
  (is_large ? region.whole : (*region.pages)[address / base_page_size % region_pages]) = {
      granted.bytes.data(), epochs_[kind], kind,
      mapped->writable && (granted.is_writable || is_write)};
  return {granted.bytes.data(), is_large, !is_own};
}

PageDirectory::Stretch PageDirectory::probe(const PageTable& table, VirtualAddress address,
                                            bool is_write) {
  const std::uint64_t in_page = address.left_in(base_page_size);
  if (!PageTable::in_reach(address)) return {State::unmapped, in_page};
  Probed& region = probed_[is_write ? 1 : 0][key_of(table.id(), address.value)];
  if (std::exchange(region.epoch, epochs_[remote]) != epochs_[remote] &&
      region.whole != State::own) {
    region.remote.reset();
    region.whole = State::unmapped;
  }
  if (region.whole != State::unmapped) return {region.whole, address.left_in(region_bytes)};
  const std::size_t first = address.value / base_page_size % region_pages;
  if (region.own[first] || region.remote[first])
    return {region.own[first] ? State::own : State::remote, in_page};

  const auto page = shared_.mmu.translate_at_once(table, address, is_write);
  if (!page) return {State::unmapped, in_page};
  const PhysicalAddress frame = page->apply(address);
  const bool is_own = port_.is_own(frame);
  std::uint64_t bytes = address.left_in(std::min(page->page_size(), region_bytes));
  if (!is_own) {
    bytes = std::min<std::uint64_t>(bytes, port_.find(frame, false).bytes.size());
    if (bytes == 0) return {State::absent, in_page};
    if (shared_.mmu.counts_accesses(table, address)) return {State::counted, in_page};
  }
  auto& pages = is_own ? region.own : region.remote;
  for (std::size_t next = 0; next < ceil_div(bytes, base_page_size); ++next)
    pages.set(first + next);
  if (pages.all()) region.whole = is_own ? State::own : State::remote;
  return {is_own ? State::own : State::remote, bytes};
}

void PageDirectory::invalidate(SpaceId space, VirtualAddress address, std::uint64_t bytes) {
  const std::uint64_t first = key_of(space, address.value);
  const std::uint64_t last = key_of(space, address.value + (bytes - 1));
  const auto drop_from = [&](auto& regions) {
    if ((last - first) / region_bytes > regions.size()) {
      std::erase_if(regions,
                    [&](const auto& entry) { return entry.first >= first && entry.first <= last; });
    } else {
      for (std::uint64_t key = first; key <= last; key += region_bytes) regions.erase(key);
    }
  };
  drop_from(regions_);
  for (auto& regions : probed_) drop_from(regions);
}

void PageDirectory::withdraw(bool is_own, std::uint64_t first, std::uint64_t last) {
  ++epochs_[is_own ? unwritten : remote];
  if (!is_own) return;
  const bool is_one_chunk =
      first / PhysicalMemory::chunk_bytes == last / PhysicalMemory::chunk_bytes;
  if (is_one_chunk && !kept_chunks_.contains(first / PhysicalMemory::chunk_bytes)) return;
  ++epochs_[kept];
  kept_chunks_.clear();
}

}  // namespace uvasim::gpu
