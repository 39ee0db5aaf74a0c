#include "tools/analysis/inspect/views/lane_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <vector>

namespace uvasim::inspect {
namespace {

double as_real(const RegisterValue& value, unsigned lane) {
  const std::uint64_t bits = value.bits[lane];
  return value.type == ptx::Type::f64 ? std::bit_cast<double>(bits)
                                      : std::bit_cast<float>(static_cast<std::uint32_t>(bits));
}

bool is_real(ptx::Type type) { return type == ptx::Type::f32 || type == ptx::Type::f64; }

}  // namespace

std::string format_lanes(simt::LaneMask lanes) {
  std::vector<unsigned> all;
  for_each_bit(lanes, [&](unsigned lane) { all.push_back(lane); });
  const auto is_uneven = [&](unsigned one, unsigned next) { return next - one != all[1] - all[0]; };
  if (all.size() > 4 && all[1] > all[0] + 1 &&
      std::ranges::adjacent_find(all, is_uneven) == all.end()) {
    return fmt::format("lanes {}, {}, ... {}", all[0], all[1], all.back());
  }
  std::vector<std::string> ranges;
  for (std::size_t first = 0, end = 1; first < all.size(); first = end++) {
    while (end < all.size() && all[end] == all[end - 1] + 1) ++end;
    ranges.push_back(end - first == 1 ? std::to_string(all[first])
                                      : fmt::format("{}-{}", all[first], all[end - 1]));
  }
  return fmt::format("lane{} {}", all.size() == 1 ? "" : "s", fmt::join(ranges, ", "));
}

std::string lane_map(const WarpStep& step) {
  std::string map(simt::warp_size, 'x');
  for (const auto& [lanes, mark] :
       {std::pair(step.live, '.'), {step.path, '-'}, {step.active, '#'}}) {
    for_each_bit(lanes, [&map, mark = mark](unsigned lane) { map[lane] = mark; });
  }
  return map;
}

std::string format_lane(const RegisterValue& value, unsigned lane) {
  if (value.type == ptx::Type::pred) return value.bits[lane] != 0 ? "true" : "false";
  if (is_real(value.type)) return fmt::format("{:.7g}", as_real(value, lane));
  const std::uint64_t bits = extend(value.bits[lane], value.type);
  const auto number = static_cast<std::int64_t>(bits);
  // Pointers and patterns of bits read better in hexadecimal.
  const std::int64_t largest = is_untyped(value.type) ? 1 << 24 : std::int64_t{1} << 32;
  if (is_float(value.type) || number >= largest || (number < 0 && !is_signed(value.type))) {
    return fmt::format("{:#x}", bits);
  }
  return std::to_string(number);
}

std::string format_value(const RegisterValue& value) {
  std::vector<unsigned> lanes;
  simt::LaneMask set = 0;
  for_each_bit(value.lanes, [&](unsigned lane) {
    lanes.push_back(lane);
    if (value.bits[lane] != 0) set |= 1U << lane;
  });
  if (value.type == ptx::Type::pred && set != 0 && set != value.lanes) {
    return "true in " + format_lanes(set);
  }

  const auto number = [&](std::size_t index) -> long double {
    if (is_real(value.type)) return as_real(value, lanes[index]);
    return static_cast<std::int64_t>(extend(value.bits[lanes[index]], value.type));
  };
  const auto text_of = [&](std::size_t index) { return format_lane(value, lanes[index]); };
  constexpr std::size_t room = 48;
  constexpr std::size_t shortest_series = 5;
  std::string text;
  for (std::size_t first = 0, end = 1; first < lanes.size(); first = end++) {
    while (end < lanes.size() && number(end) - number(end - 1) == number(first + 1) - number(first))
      ++end;
    const bool is_constant = end - first > 1 && number(first) == number(first + 1);
    if (is_constant && end - first == lanes.size()) return text_of(0);
    if (end - first < shortest_series) end = first + 1;
    const std::string part =
        end - first == 1 ? text_of(first)
        : is_constant
            ? fmt::format("{} ({} lanes)", text_of(first), end - first)
            : fmt::format("{}, {}, ... {}", text_of(first), text_of(first + 1), text_of(end - 1));
    if (first > 0 && text.size() + part.size() > room) {
      return fmt::format("{} and {} more", text, lanes.size() - first);
    }
    text += (first > 0 ? ", " : "") + part;
  }
  return text;
}

}  // namespace uvasim::inspect
