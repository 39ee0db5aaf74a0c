#include "sim/formats/scenario/data/expectations.hpp"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "sim/base/units.hpp"

namespace uvasim::scenario {
namespace {

constexpr std::uint64_t expectation_chunk = 64 * KiB;

class ChecksumExpectation : public Expectation {
 public:
  ChecksumExpectation(std::string buffer, std::uint64_t bytes, std::uint32_t crc)
      : buffer_(std::move(buffer)), bytes_(bytes), crc_(crc) {}

  std::optional<std::string> mismatch(const Reader& buffer,
                                      const Reader& /*other*/) const override {
    std::vector<Bytef> chunk;
    uLong crc = 0;
    for (std::uint64_t offset = 0; offset < bytes_; offset += chunk.size()) {
      chunk.resize(std::min(expectation_chunk, bytes_ - offset));
      buffer(offset, std::as_writable_bytes(std::span(chunk)));
      crc = crc32_z(crc, chunk.data(), chunk.size());
    }
    if (crc == crc_) return std::nullopt;
    return fmt::format("the crc32 of {} is {:#010x}, but {:#010x} was expected", buffer_, crc,
                       crc_);
  }

 private:
  std::string buffer_;
  std::uint64_t bytes_;
  std::uint32_t crc_;
};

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
class ElementExpectation : public Expectation {
 public:
  explicit ElementExpectation(Comparison comparison) : comparison_(std::move(comparison)) {}

  std::optional<std::string> mismatch(const Reader& buffer, const Reader& other) const override {
    const std::uint64_t count = comparison_.bytes / sizeof(T);
    std::vector<T> got;
    std::vector<T> wanted;
    std::uint64_t differing = 0;
    std::string first;
    for (std::uint64_t start = 0; start < count; start += got.size()) {
      got.resize(std::min(expectation_chunk / sizeof(T), count - start));
      wanted.resize(got.size());
      const auto got_bytes = std::as_writable_bytes(std::span(got));
      const auto wanted_bytes = std::as_writable_bytes(std::span(wanted));
      buffer(start * sizeof(T), got_bytes);
      read_wanted(start * sizeof(T), wanted_bytes, other);
      if (std::memcmp(got_bytes.data(), wanted_bytes.data(), got_bytes.size()) == 0) continue;

      for (std::size_t i = 0; i < got.size(); ++i) {
        if (elements_match(got[i], wanted[i], comparison_.tolerance) || differing++ > 0) continue;
        first = fmt::format("{}[{}] is {}, but {} has {}", comparison_.buffer, start + i,
                            format_element(got[i]), comparison_.source, format_element(wanted[i]));
      }
    }
    if (differing == 0) return std::nullopt;
    return fmt::format("{}; {} of {} elements {}{}", first, differing, count,
                       differing == 1 ? "differs" : "differ",
                       comparison_.tolerance ? " by more than the tolerance" : "");
  }

 private:
  void read_wanted(std::uint64_t offset, std::span<std::byte> out, const Reader& other) const {
    if (comparison_.wanted) {
      std::memcpy(out.data(), comparison_.wanted->data() + offset, out.size());
    } else {
      other(offset, out);
    }
  }

  Comparison comparison_;
};

}  // namespace

std::shared_ptr<const Expectation> expect_elements(Comparison comparison) {
  return visit_element_type(comparison.type,
                            [&]<class T>(T /*zero*/) -> std::shared_ptr<const Expectation> {
                              return std::make_shared<ElementExpectation<T>>(std::move(comparison));
                            });
}

std::shared_ptr<const Expectation> expect_crc32(std::string buffer, std::uint64_t bytes,
                                                std::uint32_t crc) {
  return std::make_shared<ChecksumExpectation>(std::move(buffer), bytes, crc);
}

}  // namespace uvasim::scenario
