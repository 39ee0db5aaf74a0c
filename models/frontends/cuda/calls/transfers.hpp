#pragma once

#include <limits>

#include "models/frontends/cuda/caller.hpp"

namespace uvasim::runtime {

/// As cudaMemcpyKind.
enum class CopyKind : std::int32_t {  // NOLINT(performance-enum-size)
  host_to_host,
  host_to_device,
  device_to_host,
  device_to_device,
  inferred,
};

struct CopyEnd {
  Address address = 0;
  driver::Layout layout;
  Side device;  // where the call says whose memory it is
};

struct Copy {
  CopyEnd to;
  CopyEnd from;
  Size bytes = 0;
  CopyKind kind = CopyKind::inferred;
};

struct Fill {
  CopyEnd target;
  FillPattern value;
  Size bytes = 0;
};

/// As cudaMemcpy3DParms.
struct BoxCopy {
  struct End {
    Handle array = 0;
    Position position;
    PitchedPointer pointer;
  };

  End from;
  End to;
  Extent3 extent;
  CopyKind kind = CopyKind::inferred;
};

/// Too much for any memory, rather than an overflow.
inline Size product_of(Size a, Size b, Size c = 1) {
  Size product = 0;
  const bool overflows =
      __builtin_mul_overflow(a, b, &product) || __builtin_mul_overflow(product, c, &product);
  return overflows ? std::numeric_limits<Size>::max() : product;
}

inline Size pitch_for(Size width) { return round_up(std::min(width, 1024 * TiB), 512); }

// allocation_calls.cpp
Task<Address> allocate(Caller& caller, MemoryType type, Size bytes, unsigned flags,
                       bool is_array = false);
Task<> release(Caller& caller, Buffer buffer);

// transfers.cpp
Work copy_work(const Copy& copy);
Work fill_work(const Fill& fill);
/// Without a stream, as cudaMemcpy and cudaMemset: they wait unless all is on devices.
Task<> transfer(Caller& caller, Work work, std::optional<Handle> stream, std::vector<CopyEnd> ends);

// boxes.cpp. In the first two, `box` and the position are in bytes across.
CopyEnd end_within(const PitchedPointer& whole, Position at, Extent3 box);
CopyEnd end_within(const Array& array, Position at, Extent3 box);
Copy copy_of(Caller& caller, const BoxCopy& box);
Fill fill_of_elements(Address start, Size pitch, std::uint32_t value, Size element_bytes,
                      Size width, Size height);

inline Task<> carry_out(Caller& caller, const Copy& copy, std::optional<Handle> stream) {
  return transfer(caller, copy_work(copy), stream, {copy.to, copy.from});
}

inline Task<> carry_out(Caller& caller, const Fill& fill, std::optional<Handle> stream) {
  return transfer(caller, fill_work(fill), stream, {fill.target});
}

/// Makes both forms' handlers from a function that describes the copy or fill.
template <auto Describe>
struct Forms;

template <class Described, class... Parameters, Described (*Describe)(Caller&, Parameters...)>
struct Forms<Describe> {
  static Task<> waiting(Caller& caller, Parameters... arguments) {
    return carry_out(caller, Describe(caller, arguments...), std::nullopt);
  }
  static Task<> streamed(Caller& caller, Parameters... arguments, Handle stream) {
    return carry_out(caller, Describe(caller, arguments...), stream);
  }
};

}  // namespace uvasim::runtime
