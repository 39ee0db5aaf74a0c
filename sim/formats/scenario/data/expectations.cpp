#include "sim/formats/scenario/data/expectations.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <vector>

#include "sim/base/units.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::uint64_t expectation_chunk = 64 * KiB;

template <class T>
bool elements_match(T got, T wanted, const std::optional<Tolerance>& tolerance) {
  using Bits = std::array<std::byte, sizeof(T)>;
  if (std::bit_cast<Bits>(got) == std::bit_cast<Bits>(wanted)) return true;

  const auto expected = static_cast<double>(wanted);
  const auto allows = [&](double error) {
    return tolerance &&
           std::abs(error) <= tolerance->absolute + tolerance->relative * std::abs(expected);
  };
  if constexpr (std::is_integral_v<T>) {
    return allows(static_cast<double>(Integer{got} - Integer{wanted}));
  } else {
    const auto actual = static_cast<double>(got);
    if (std::isnan(actual) && std::isnan(expected)) return true;
    return std::isfinite(actual) && std::isfinite(expected) && allows(actual - expected);
  }
}

template <class T>
std::string format_element(T element) {
  if constexpr (std::is_unsigned_v<T>) {
    constexpr T easy_to_read = 255;
    return element <= easy_to_read ? fmt::format("{}", element)
                                   : fmt::format("{0} ({0:#x})", element);
  } else if constexpr (std::is_arithmetic_v<T>) {
    return fmt::format("{}", element);
  } else {
    return fmt::format("{}", static_cast<float>(static_cast<double>(element)));
  }
}

template <class T>
std::optional<std::string> compare(const Comparison& comparison, const Reader& buffer,
                                   const Reader& other) {
  const std::uint64_t count = comparison.bytes / sizeof(T);
  std::vector<T> got;
  std::vector<T> wanted;
  std::uint64_t differing = 0;
  std::string first;
  for (std::uint64_t start = 0; start < count; start += got.size()) {
    got.resize(std::min(expectation_chunk / sizeof(T), count - start));
    wanted.resize(got.size());
    const std::uint64_t offset = start * sizeof(T);
    const auto got_bytes = std::as_writable_bytes(std::span(got));
    const auto wanted_bytes = std::as_writable_bytes(std::span(wanted));
    buffer(offset, got_bytes);
    if (comparison.wanted) {
      std::memcpy(wanted_bytes.data(), comparison.wanted->data() + offset, wanted_bytes.size());
    } else {
      other(offset, wanted_bytes);
    }
    if (std::memcmp(got_bytes.data(), wanted_bytes.data(), got_bytes.size()) == 0) continue;

    for (std::size_t i = 0; i < got.size(); ++i) {
      if (elements_match(got[i], wanted[i], comparison.tolerance) || differing++ > 0) continue;
      first = fmt::format("{}[{}] is {}, but {} has {}", comparison.buffer, start + i,
                          format_element(got[i]), comparison.source, format_element(wanted[i]));
    }
  }
  if (differing == 0) return std::nullopt;
  return fmt::format("{}; {} of {} elements {}{}", first, differing, count,
                     differing == 1 ? "differs" : "differ",
                     comparison.tolerance ? " by more than the tolerance" : "");
}

std::optional<std::string> check_crc32(const std::string& name, std::uint64_t bytes,
                                       std::uint32_t wanted, const Reader& buffer,
                                       const Reader& /*other*/) {
  std::vector<Bytef> chunk;
  uLong crc = 0;
  for (std::uint64_t offset = 0; offset < bytes; offset += chunk.size()) {
    chunk.resize(std::min(expectation_chunk, bytes - offset));
    buffer(offset, std::as_writable_bytes(std::span(chunk)));
    crc = crc32_z(crc, chunk.data(), chunk.size());
  }
  if (crc == wanted) return std::nullopt;
  return fmt::format("the crc32 of {} is {:#010x}, but {:#010x} was expected", name, crc, wanted);
}

}  // namespace

std::shared_ptr<const Expectation> expect_elements(Comparison comparison) {
  const auto check =
      visit_element_type(comparison.type, []<class T>(T /*zero*/) { return &compare<T>; });
  return std::make_shared<Expectation>(Expectation{std::bind_front(check, std::move(comparison))});
}

std::shared_ptr<const Expectation> expect_crc32(std::string buffer, std::uint64_t bytes,
                                                std::uint32_t crc) {
  return std::make_shared<Expectation>(
      Expectation{std::bind_front(check_crc32, std::move(buffer), bytes, crc)});
}

}  // namespace uvasim::scenario
