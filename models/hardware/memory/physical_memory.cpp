#include "models/hardware/memory/physical_memory.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <new>

#include "sim/host/host_memory.hpp"

namespace uvasim {
namespace {

// Arenas double up to this, so that a memory which is hardly used takes little address space.
constexpr std::size_t most_arena_doublings = 5;

// The most common of small reads. Copied with a constant size, it can be read again at once.
constexpr std::size_t sector = 32;

// Not const, which would put it in the program's file.
std::array<std::byte, PhysicalMemory::chunk_bytes> zero_chunk;

// memcpy stores some bytes twice, and so may undo what another process answers to the first store.
void copy_once(std::byte* to, const std::byte* from, std::size_t bytes) {
  const auto copy = [&]<class Word>(Word word) {
    if (bytes < sizeof word || reinterpret_cast<std::uintptr_t>(to) % sizeof word != 0)
      return false;
    std::memcpy(&word, from, sizeof word);
    __atomic_store_n(reinterpret_cast<Word*>(to), word, __ATOMIC_RELEASE);
    to += sizeof word;
    from += sizeof word;
    bytes -= sizeof word;
    return true;
  };
  while (copy(std::uint64_t{}) || copy(std::uint32_t{}) || copy(std::uint16_t{}) ||
         copy(std::uint8_t{})) {
  }
}

}  // namespace

PhysicalMemory::PhysicalMemory(PhysicalAddress base, std::uint64_t size)
    : base_(base), size_(size), chunks_(ceil_div(size, chunk_bytes)), zeros_(zero_chunk.data()) {}

PhysicalMemory::~PhysicalMemory() {
  for (const auto mapping : host_mappings_) munmap(mapping.data(), mapping.size());
}

bool PhysicalMemory::are_unwritten(const std::byte* bytes) {
  return !std::less()(bytes, zero_chunk.data()) &&
         std::less()(bytes, zero_chunk.data() + chunk_bytes);
}

std::byte* PhysicalMemory::make(PhysicalAddress address, bool dense) {
  std::byte*& chunk = chunks_[chunk_of(address)];
  if (chunk == nullptr) {
    chunk = new_chunk(dense);
    on_moved(address.page_start(chunk_bytes), chunk_bytes);
  }
  return chunk + address.offset_in(chunk_bytes);
}

void PhysicalMemory::read(PhysicalAddress address, std::span<std::byte> data) const {
  if (data.size() == sector && address.offset_in(sector) == 0) {
    std::memcpy(data.data(), to_read(address), sector);
    return;
  }
  while (!data.empty()) {
    const std::size_t bytes = std::min(data.size(), address.left_in(chunk_bytes));
    std::memcpy(data.data(), to_read(address), bytes);
    address = address + bytes;
    data = data.subspan(bytes);
  }
}

void PhysicalMemory::write(PhysicalAddress address, std::span<const std::byte> data) {
  constexpr std::size_t longest_store = 128;  // of a warp
  if (file_ != nullptr && data.size() <= longest_store) {
    return copy_once(file_ + (address - base_), data.data(), data.size());
  }
  while (!data.empty()) {
    const std::size_t bytes = std::min(data.size(), address.left_in(chunk_bytes));
    const bool stays_untouched =
        chunks_[chunk_of(address)] == nullptr && std::memcmp(data.data(), zeros_, bytes) == 0;
    if (!stays_untouched) std::memcpy(to_write(address), data.data(), bytes);
    address = address + bytes;
    data = data.subspan(bytes);
  }
}

void PhysicalMemory::discard(PhysicalAddress address, std::uint64_t bytes) {
  drop_adopted(address - base_, bytes);
  while (bytes > 0) {
    const std::size_t part = std::min(bytes, address.left_in(chunk_bytes));
    std::byte*& chunk = chunks_[chunk_of(address)];
    if (file_ != nullptr) {
      std::byte* start = file_ + (address - base_);
      const auto host_page = static_cast<std::size_t>(getpagesize());
      if (part % host_page != 0 || madvise(start, part, MADV_REMOVE) != 0) {
        std::memset(start, 0, part);
      }
    } else if (chunk != nullptr && part == chunk_bytes &&
               madvise(chunk, part, MADV_DONTNEED) == 0) {
      spare_chunks_.push_back(chunk);
      chunk = nullptr;
      on_moved(address, part);
    } else if (chunk != nullptr) {
      std::memset(to_write(address), 0, part);
    }
    address = address + part;
    bytes -= part;
  }
}

void PhysicalMemory::keep_in(int file) {
  const std::size_t bytes = round_up(size_, chunk_bytes);
  file_ = map_from_host(bytes, MAP_SHARED, file);
  descriptor_ = {fcntl(file, F_DUPFD_CLOEXEC, 0), "cannot keep the host's memory"};
  for (std::size_t index = 0; index < bytes / chunk_bytes; ++index) {
    std::byte* const kept = file_ + index * chunk_bytes;
    if (chunks_[index] != nullptr) std::memcpy(kept, chunks_[index], chunk_bytes);
    chunks_[index] = kept;
  }
  on_moved(base_, size_);
}

void PhysicalMemory::adopt(PhysicalAddress address, std::span<std::byte> pages) {
  const std::uint64_t offset = address - base_;
  if (mremap(pages.data(), pages.size(), pages.size(), MREMAP_MAYMOVE | MREMAP_FIXED,
             file_ + offset) == MAP_FAILED) {
    or_throw(-1, "cannot map the program's shared memory");
  }
  adopted_[offset] = offset + pages.size();
}

void PhysicalMemory::drop_adopted(std::uint64_t offset, std::uint64_t bytes) {
  const std::uint64_t end = offset + bytes;
  for (auto after = adopted_.lower_bound(end);
       after != adopted_.begin() && std::prev(after)->second > offset;
       after = adopted_.lower_bound(end)) {
    const auto [start, its_end] = *std::prev(after);
    adopted_.erase(start);
    if (start < offset) adopted_[start] = offset;
    if (end < its_end) adopted_[end] = its_end;
    const std::uint64_t first = std::max(start, offset);
    if (mmap(file_ + first, std::min(end, its_end) - first, PROT_READ | PROT_WRITE,
             MAP_SHARED | MAP_NORESERVE | MAP_FIXED, *descriptor_,
             static_cast<off_t>(first)) == MAP_FAILED) {
      throw std::bad_alloc();
    }
  }
}

std::byte* PhysicalMemory::new_chunk(bool dense) {
  if (!spare_chunks_.empty()) {
    std::byte* chunk = spare_chunks_.back();
    spare_chunks_.pop_back();
    return chunk;
  }
  watch_host_memory();
  Arena& arena = dense ? dense_ : sparse_;
  if (arena.next == arena.end) {
    const std::size_t arena_bytes = chunk_bytes
                                    << std::min(host_mappings_.size(), most_arena_doublings);
    arena.next =
        map_from_host(arena_bytes + (dense ? chunk_bytes : 0), MAP_PRIVATE | MAP_ANONYMOUS);
    const auto address = reinterpret_cast<std::uintptr_t>(arena.next);
    if (dense) arena.next += round_up(address, chunk_bytes) - address;  // as huge pages are
    arena.end = arena.next + arena_bytes;
    madvise(arena.next, arena_bytes, dense ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);  // only a hint
  }
  std::byte* chunk = arena.next;
  arena.next += chunk_bytes;
  return chunk;
}

std::byte* PhysicalMemory::map_from_host(std::size_t bytes, int flags, int file) {
  void* start = mmap(nullptr, bytes, PROT_READ | PROT_WRITE, flags | MAP_NORESERVE, file, 0);
  if (start == MAP_FAILED) throw std::bad_alloc();
  return host_mappings_.emplace_back(static_cast<std::byte*>(start), bytes).data();
}

}  // namespace uvasim
