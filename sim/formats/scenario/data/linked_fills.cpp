// The fills that store addresses.

#include "sim/base/random.hpp"
#include "sim/formats/scenario/data/fills.hpp"
#include "sim/formats/scenario/data/write_elements.hpp"

namespace uvasim::scenario {
namespace {

/// A random order of the numbers below a limit, which can be followed both ways and takes no
/// memory: a Feistel network, applied again until its result is below the limit.
class Shuffle {
 public:
  Shuffle(std::uint64_t seed, std::uint64_t limit)
      : limit_(limit), half_bits_((std::bit_width(limit - 1) + 1) / 2) {
    Random random(seed);
    for (std::uint64_t& key : forward_keys_) key = random.next();
    std::reverse_copy(forward_keys_.begin(), forward_keys_.end(), backward_keys_.begin());
  }

  /// The number that follows, or the first one after the last.
  std::uint64_t after(std::uint64_t number) const {
    return permute((permute(number, backward_keys_) + 1) % limit_, forward_keys_);
  }

 private:
  using Keys = std::array<std::uint64_t, 4>;

  std::uint64_t permute(std::uint64_t number, const Keys& keys) const {
    const std::uint64_t mask = (std::uint64_t{1} << half_bits_) - 1;
    do {
      std::uint64_t left = number >> half_bits_;
      std::uint64_t right = number & mask;
      for (const std::uint64_t key : keys) {
        left ^= split_mix(key, right) & mask;
        std::swap(left, right);
      }
      number = right << half_bits_ | left;
    } while (number >= limit_);
    return number;
  }

  std::uint64_t limit_;
  std::uint64_t half_bits_;
  Keys forward_keys_{};
  Keys backward_keys_{};
};

}  // namespace

FillPointer ring_fill(BufferIndex buffer, std::uint64_t seed, std::uint64_t nodes,
                      std::uint64_t stride) {
  const Shuffle order(seed, nodes);
  const auto write = [=](std::uint64_t offset, std::span<std::byte> out, const auto& address_of) {
    const std::uint64_t base = address_of(buffer);
    const std::uint64_t end = offset + out.size();
    std::ranges::fill(out, std::byte{});
    for (std::uint64_t node = offset / stride; node < nodes && node * stride < end; ++node) {
      const std::uint64_t next = base + order.after(node) * stride;
      const std::uint64_t first = std::max(node * stride, offset);
      const std::uint64_t last = std::min(node * stride + sizeof next, end);
      if (first >= last) continue;
      write_elements(first, out.subspan(first - offset, last - first),
                     [next](std::uint64_t /*word*/) { return next; });
    }
  };
  return fill_by(write, stride);
}

FillPointer pointers_fill(BufferIndex target, FillPointer index, ElementType index_type,
                          std::uint64_t stride) {
  const std::size_t index_bytes = size_of(index_type);
  return fill_by(
      [=](std::uint64_t offset, std::span<std::byte> out, const BufferAddresses& address_of) {
        const std::uint64_t base = address_of(target);
        write_elements(offset, out, [&](std::uint64_t i) {
          std::array<std::byte, sizeof base> slot{};
          index->generate(i * index_bytes, std::span(slot).first(index_bytes), address_of);
          return base + std::bit_cast<std::uint64_t>(slot) * stride;
        });
      });
}

}  // namespace uvasim::scenario
