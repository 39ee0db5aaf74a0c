#include "sim/formats/scenario/data/fills.hpp"

#include <algorithm>

#include "sim/base/random.hpp"
#include "sim/formats/scenario/data/write_elements.hpp"

namespace uvasim::scenario {
namespace {

void write_repeated(const std::string& bytes, std::uint64_t offset, std::span<std::byte> out) {
  std::size_t done = 0;
  const auto append = [&](std::span<const std::byte> part) {
    const std::size_t length = std::min(part.size(), out.size() - done);
    std::copy_n(part.data(), length, out.data() + done);
    done += length;
  };
  const auto pattern = std::as_bytes(std::span(bytes));
  append(pattern.subspan(offset % pattern.size()));
  append(pattern.first(offset % pattern.size()));

  // The rest repeats what is written, in copies that double while their source stays in cache.
  constexpr std::size_t cached_bytes = 16 * KiB;
  for (std::size_t period = done; done < out.size();) {
    append(out.first(period));
    if (period < cached_bytes) period = done;
  }
}

#if defined(__x86_64__)
/// Only AVX-512 multiplies and converts 64-bit integers in vectors, which `random` consists of.
template <class Element>
[[gnu::target("avx512f,avx512dq,avx512vl,avx512bw"), gnu::flatten]] void write_with_avx512(
    std::uint64_t offset, std::span<std::byte> out, const Element& element) {
  write_elements(offset, out, element);
}
#endif

template <class Element>
FillPointer computed_fill(Element element) {
  return fill_by([=](std::uint64_t offset, std::span<std::byte> out, const BufferAddresses&) {
#if defined(__x86_64__)
    if (__builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
        __builtin_cpu_supports("avx512bw")) {
      write_with_avx512(offset, out, element);
      return;
    }
#endif
    write_elements(offset, out, element);
  });
}

/// Keeps the low bits of each 64-bit element, which is the same for either sign.
template <class Element>
FillPointer integer_fill(ElementType type, Element element) {
  const auto narrowed_to = [&]<class T>(T /*zero*/) {
    return computed_fill([element](std::uint64_t i) { return static_cast<T>(element(i)); });
  };
  switch (size_of(type)) {
    case 1: return narrowed_to(std::uint8_t{});
    case 2: return narrowed_to(std::uint16_t{});
    case 4: return narrowed_to(std::uint32_t{});
    default: return narrowed_to(std::uint64_t{});
  }
}

/// Rounds each element, which is a double.
template <class Element>
FillPointer float_fill(ElementType type, Element element) {
  return visit_element_type(type, [&]<class T>(T /*zero*/) -> FillPointer {
    if constexpr (std::is_integral_v<T>) {
      return nullptr;
    } else {
      return computed_fill([element](std::uint64_t i) { return static_cast<T>(element(i)); });
    }
  });
}

}  // namespace

FillPointer repeating_fill(std::shared_ptr<const std::string> bytes) {
  const auto write = [bytes](std::uint64_t offset, std::span<std::byte> out,
                             const BufferAddresses&) { write_repeated(*bytes, offset, out); };
  return fill_by(write, 0, bytes->find_first_not_of('\0') == std::string::npos);
}

FillPointer iota_fill(ElementType type) {
  if (!is_float(type)) return integer_fill(type, [](std::uint64_t i) { return i; });
  return float_fill(
      type, [](std::uint64_t i) { return static_cast<double>(static_cast<std::int64_t>(i)); });
}

FillPointer random_integer_fill(ElementType type, std::uint64_t seed, std::uint64_t min,
                                std::uint64_t values) {
  if (values == 0 || std::has_single_bit(values)) {
    return integer_fill(type,
                        [=](std::uint64_t i) { return min + (split_mix(seed, i) & (values - 1)); });
  }
  // Multiplying by the reciprocal is faster than dividing, and its quotient is at most one short.
  const std::uint64_t reciprocal = ~std::uint64_t{0} / values;
  return integer_fill(type, [=](std::uint64_t i) {
    const std::uint64_t z = split_mix(seed, i);
    const std::uint64_t rest =
        z - static_cast<std::uint64_t>(Integer{z} * reciprocal >> 64) * values;
    return min + (rest >= values ? rest - values : rest);
  });
}

FillPointer random_float_fill(ElementType type, std::uint64_t seed, double min, double max) {
  return float_fill(type, [=](std::uint64_t i) {
    return min + static_cast<std::int32_t>(split_mix(seed, i) >> 40) * 0x1p-24 * (max - min);
  });
}

}  // namespace uvasim::scenario
