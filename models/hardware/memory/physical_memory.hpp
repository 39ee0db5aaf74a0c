#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <vector>

#include "sim/base/address.hpp"
#include "sim/base/units.hpp"
#include "sim/base/zeroed_array.hpp"
#include "sim/host/file_descriptor.hpp"
#include "sim/ptx/simt/atomic.hpp"
#include "sim/transport/byte_store.hpp"

namespace uvasim {

/// The bytes of one memory. What was never written reads as zero and costs the host nothing.
class PhysicalMemory final : public ByteStore {
 public:
  /// The bytes within an aligned chunk are adjacent on the host.
  static constexpr std::uint64_t chunk_bytes = 2 * MiB;

  PhysicalMemory(PhysicalAddress base, std::uint64_t size);
  ~PhysicalMemory() override;
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;

  PhysicalAddress base() const { return base_; }
  std::uint64_t size() const { return size_; }
  bool contains(PhysicalAddress address, std::uint64_t bytes = 1) const {
    return address - base_ < size_ && bytes <= size_ - (address - base_);
  }

  /// Direct access, to the end of the chunk. Use the pointer before the memory next changes.
  const std::byte* to_read(PhysicalAddress address) const {
    const std::byte* chunk = chunks_[chunk_of(address)];
    return (chunk != nullptr ? chunk : zeros_) + address.offset_in(chunk_bytes);
  }
  const std::byte* find(PhysicalAddress address) override {
    return contains(address) ? to_read(address) : nullptr;
  }
  std::byte* to_write(PhysicalAddress address) override { return make(address, false); }
  /// The same for a caller that will write most of the chunk, which then gets a huge host page.
  std::byte* to_fill(PhysicalAddress address) { return make(address, true); }
  /// Whether the bytes are those that stand for all that was never written.
  static bool are_unwritten(const std::byte* bytes);
  /// Whether a write there is a mere copy: the chunk is kept, and no other process watches it.
  bool is_plain(PhysicalAddress address) const {
    return file_ == nullptr && chunks_[chunk_of(address)] != nullptr;
  }

  void read(PhysicalAddress address, std::span<std::byte> data) const;
  void write(PhysicalAddress address, std::span<const std::byte> data);
  /// As simt::apply. No other process that maps the bytes can come between its read and its write.
  void update(simt::Atomic atomic, PhysicalAddress address, std::byte* operand,
              const std::byte* expected) {
    (file_ != nullptr ? simt::apply_indivisibly : simt::apply)(atomic, to_write(address), operand,
                                                               expected);
  }
  /// Zeroes a range, and returns to the host what it can.
  void discard(PhysicalAddress address, std::uint64_t bytes);
  /// From now on keeps the bytes in `file`, at their offsets from base(), so that another process
  /// can map them. The file must be empty but as long as this memory, rounded up to a chunk.
  void keep_in(int file);
  /// After keep_in(), takes over mapped `pages` as the bytes at `address`, until those are
  /// discarded. Whoever else maps them then shares these bytes.
  void adopt(PhysicalAddress address, std::span<std::byte> pages);

  /// Is told of a range whose pointers no longer hold.
  std::function<void(PhysicalAddress, std::uint64_t bytes)> on_moved = [](PhysicalAddress,
                                                                          std::uint64_t) {};

 private:
  /// Host memory from which chunks of one kind are cut.
  struct Arena {
    std::byte* next = nullptr;
    std::byte* end = nullptr;
  };

  std::size_t chunk_of(PhysicalAddress address) const { return (address - base_) / chunk_bytes; }
  std::byte* make(PhysicalAddress address, bool dense);
  void drop_adopted(std::uint64_t offset, std::uint64_t bytes);
  std::byte* new_chunk(bool dense);
  std::byte* map_from_host(std::size_t bytes, int flags, int file = -1);

  PhysicalAddress base_;
  std::uint64_t size_;
  ZeroedArray<std::byte*> chunks_;
  std::vector<std::span<std::byte>> host_mappings_;
  const std::byte* zeros_;
  Arena sparse_;
  Arena dense_;
  std::vector<std::byte*> spare_chunks_;
  std::byte* file_ = nullptr;  // its mapping, after keep_in()
  FileDescriptor descriptor_;
  std::map<std::uint64_t, std::uint64_t> adopted_;  // from offsets to their ends
};

}  // namespace uvasim
