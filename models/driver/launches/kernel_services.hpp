#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "models/driver/terms/allocation.hpp"
#include "models/driver/terms/program_hooks.hpp"
#include "models/hardware/memory/range_allocator.hpp"
#include "sim/base/units.hpp"
#include "sim/ptx/device_services.hpp"

namespace uvasim::driver {

/// What the kernels of one process have of the driver on one GPU.
class KernelServices final : public ptx::DeviceServices {
 public:
  explicit KernelServices(const ProgramHooks& hooks) : hooks_(hooks) {}

  void print(std::string text) override { hooks_.output(text, false); }
  void report_assertion(std::string text) override { hooks_.output(text, true); }
  std::optional<std::uint64_t> allocate(std::uint64_t bytes) override;
  bool release(std::uint64_t address) override;
  const ptx::Texture* find_texture(std::uint64_t handle) const override {
    return find_in(textures, handle);
  }

  const AllocationPtr& heap() const { return heap_; }
  /// Null takes the heap away.
  void set_heap(AllocationPtr heap);

  std::uint64_t heap_bytes = 8 * MiB;  // of a heap that is still to be made
  std::map<std::uint64_t, ptx::Texture> textures;

 private:
  const ProgramHooks& hooks_;
  AllocationPtr heap_;
  std::optional<RangeAllocator> free_;
  std::map<std::uint64_t, std::uint64_t> blocks_;  // their sizes, by address
};

}  // namespace uvasim::driver
