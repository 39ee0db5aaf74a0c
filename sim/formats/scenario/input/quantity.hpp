#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sim/formats/scenario/input/number.hpp"

namespace uvasim::scenario {

/// A number with a unit, as powers of bytes, seconds and cycles.
struct Quantity {
  Number amount;
  std::int64_t bytes = 0;
  std::int64_t seconds = 0;
  std::int64_t cycles = 0;
  bool has_point = false;  // written with a decimal point, or worked out from one that was
  bool is_rough = false;   // such as 9.6 MB, or a size times 1.1, but not a quotient of one

  /// Where a whole number goes, a rough size stands for the nearest one.
  Number rounded() const { return is_rough ? (amount + Number(1, 2)).floor() : amount; }

  /// Sizes count as numbers, since a size may be written without its unit.
  bool is_number() const { return seconds == 0 && cycles == 0; }
  bool is_time() const { return seconds == 1 && cycles == 0; }
  bool is_cycles() const { return seconds == 0 && cycles == 1; }
  bool is_frequency() const { return seconds == -1 && bytes == 0; }
  bool is_bandwidth() const { return seconds == -1 && bytes == 1 && cycles == 0; }

  /// For messages: "a size", "a time", ...
  std::string_view kind() const;
};

/// One of a unit, such as "KiB", "us" or "GB/s".
std::optional<Quantity> find_unit(std::string_view name);
/// A rate that is all in lower case, as "gb/s", which is no unit.
bool may_be_bits_or_bytes(std::string_view unit);

}  // namespace uvasim::scenario
