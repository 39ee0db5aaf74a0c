#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <memory>
#include <span>
#include <vector>

#include "sim/ptx/block.hpp"
#include "sim/ptx/link/program.hpp"
#include "sim/ptx/memory_budget.hpp"

namespace uvasim::ptx {

/// What all the blocks of a launch share: its read-only memories and its banks of constants.
class LaunchValues {
 public:
  explicit LaunchValues(const Launch& launch);
  /// The one that the launch's other blocks have, if there are any.
  static std::shared_ptr<LaunchValues> of(const Launch& launch);

  std::byte* launch_bank() { return reinterpret_cast<std::byte*>(launch_bank_.data()); }
  std::byte* warp_bank(unsigned warp);
  std::span<std::byte> constants() { return std::span(constants_).first(program_->constant_bytes); }
  std::span<std::byte> parameters() { return parameters_; }

  /// Where the kernel's own shared memory ends.
  std::uint64_t reserved_shared_offset() const;

  MemoryBudget budget;

 private:
  std::uint64_t value_of(const Operand& operand) const;
  std::uint64_t value_of(Special special) const;
  std::uint64_t value_of(Special special, unsigned warp, unsigned lane) const;

  const Launch* launch_;
  const Program* program_;
  std::vector<std::byte> constants_;
  std::vector<std::byte> parameters_;
  std::vector<Slot> launch_bank_;
  std::vector<Slot> warp_banks_;
};

/// Element `linear` of a grid or a block of that size, where x varies fastest.
inline simt::Dim3 coordinates_of(std::uint64_t linear, simt::Dim3 size) {
  if (linear < size.x) return {static_cast<std::uint32_t>(linear), 0, 0};
  const std::uint64_t row = linear / size.x;
  return {static_cast<std::uint32_t>(linear % size.x), static_cast<std::uint32_t>(row % size.y),
          static_cast<std::uint32_t>(row / size.y)};
}

/// Gives a constant `value_of(lane)` in each lane.
template <class ValueOf>
void fill_constant(std::byte* bank, const Constant& constant, ValueOf value_of) {
  const auto fill = [&]<class Word>(Word /*width*/) {
    simt::PerLane<Word> values;
    for (unsigned lane = 0; lane < simt::warp_size; ++lane) {
      values[lane] = static_cast<Word>(value_of(lane));
    }
    std::memcpy(bank + constant.offset, values.data(), sizeof values);
  };
  constant.operand.width == Width::word ? fill(std::uint32_t{}) : fill(std::uint64_t{});
}

}  // namespace uvasim::ptx
