#include "models/driver/launches/kernel_services.hpp"

#include <utility>

namespace uvasim::driver {

std::optional<std::uint64_t> KernelServices::allocate(std::uint64_t bytes) {
  constexpr std::uint64_t alignment = 16;
  if (!free_ || bytes > free_->free_bytes()) return std::nullopt;
  bytes = round_up(bytes, alignment);
  const std::optional<std::uint64_t> address = free_->allocate(bytes, alignment);
  if (address) blocks_[*address] = bytes;
  return address;
}

bool KernelServices::release(std::uint64_t address) {
  const auto block = blocks_.extract(address);
  if (block) free_->release(address, block.mapped());
  return !block.empty();
}

void KernelServices::set_heap(AllocationPtr heap) {
  heap_ = std::move(heap);
  blocks_.clear();
  free_.reset();
  if (heap_) free_.emplace(heap_->address.value, heap_->bytes());
}

}  // namespace uvasim::driver
