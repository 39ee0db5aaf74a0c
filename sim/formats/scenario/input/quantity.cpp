#include "sim/formats/scenario/input/quantity.hpp"

#include <array>
#include <string>

#include "sim/base/text.hpp"

namespace uvasim::scenario {
namespace {

struct TimeUnit {
  std::string_view name;
  std::int64_t per_second;
};

constexpr auto time_units = std::to_array<TimeUnit>({
    {"ps", 1'000'000'000'000},
    {"ns", 1'000'000'000},
    {"us", 1'000'000},
    {"\u00B5s", 1'000'000},  // the micro sign
    {"\u03BCs", 1'000'000},  // the Greek letter, which looks the same
    {"ms", 1'000},
    {"s", 1},
});

/// A unit that may follow K, M, G, T or P, in lower case.
std::optional<Quantity> scaled_unit(std::string_view base, std::size_t power) {
  const auto scale = [&](Integer step) {
    Integer product = 1;
    for (std::size_t i = 0; i < power; ++i) product *= step;
    return Number(product);
  };
  if (base.empty() || (power > 0 && base == "i")) return Quantity{scale(1024)};
  if (base == "b" || base == "byte" || base == "bytes" || (power > 0 && base == "ib")) {
    return Quantity{.amount = scale(1024), .bytes = 1};
  }
  if (base == "hz") return Quantity{.amount = scale(1000), .seconds = -1};
  if (base == "b/s") return Quantity{.amount = scale(1000), .bytes = 1, .seconds = -1};
  if (power > 0 && base == "ib/s")
    return Quantity{.amount = scale(1024), .bytes = 1, .seconds = -1};
  if (base == "bit/s" || (power > 0 && base == "ibit/s")) {
    return Quantity{
        .amount = scale(base == "bit/s" ? 1000 : 1024) / Number(8), .bytes = 1, .seconds = -1};
  }
  return std::nullopt;
}

}  // namespace

std::string_view Quantity::kind() const {
  if (is_number()) return bytes == 1 ? "a size" : "a plain number";
  if (is_time()) return "a time";
  if (is_cycles()) return "a number of cycles";
  if (is_frequency()) return "a frequency";
  if (is_bandwidth()) return "a bandwidth";
  return "a product of units that has no use";
}

bool may_be_bits_or_bytes(std::string_view unit) {
  return unit.ends_with("b/s") && unit == lower_case(unit);
}

std::optional<Quantity> find_unit(std::string_view name) {
  if (name.empty() || may_be_bits_or_bytes(name)) return std::nullopt;
  std::string unit = lower_case(name);
  for (const TimeUnit& time : time_units) {
    if (unit == time.name) return Quantity{.amount = Number(1, time.per_second), .seconds = 1};
  }
  if (unit == "cycle" || unit == "cycles") return Quantity{.amount = Number(1), .cycles = 1};

  // Case matters only here: "Gb/s" is how everyone writes gigabits.
  if (unit.ends_with("b/s") && name[name.size() - 3] == 'b') unit.insert(unit.size() - 2, "it");
  const std::size_t prefix = std::string_view("kmgtp").find(unit.front());
  return prefix == std::string_view::npos ? scaled_unit(unit, 0)
                                          : scaled_unit(unit.substr(1), prefix + 1);
}

}  // namespace uvasim::scenario
