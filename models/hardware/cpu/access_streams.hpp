#pragma once

#include <algorithm>
#include <array>
#include <optional>

#include "models/hardware/common/address_pattern.hpp"
#include "models/hardware/cpu/core.hpp"

namespace uvasim::cpu {

/// Loads or stores of up to a line each, at the offsets of a pattern within `bytes` from `start`.
class PatternStream : public AccessStream {
 public:
  struct Shape {
    VirtualAddress start;
    std::uint64_t bytes = 0;
    std::uint64_t count = 0;
    std::uint32_t access_bytes = line_bytes;
    std::optional<std::uint8_t> stored_value;
  };

  PatternStream(const Shape& shape, AddressPattern pattern) : shape_(shape), pattern_(pattern) {
    value_.fill(std::byte{shape.stored_value.value_or(0)});
  }

  bool next(Access& access) override {
    if (shape_.count == 0) return false;
    --shape_.count;
    const std::uint64_t offset = pattern_.next();
    const auto bytes = std::min<std::uint64_t>(shape_.access_bytes, shape_.bytes - offset);
    const bool is_write = shape_.stored_value.has_value();
    access = {shape_.start + offset, static_cast<std::uint32_t>(bytes), is_write, false,
              is_write ? value_.data() : nullptr};
    return true;
  }
  std::optional<Pass> as_pass() const override {
    if (shape_.access_bytes != line_bytes || shape_.count != ceil_div(shape_.bytes, line_bytes) ||
        !pattern_.is_in_order(shape_.count, line_bytes))
      return std::nullopt;
    return shape_.stored_value ? Pass{{}, shape_.start, shape_.bytes, *shape_.stored_value}
                               : Pass{shape_.start, {}, shape_.bytes};
  }

 private:
  Shape shape_;
  AddressPattern pattern_;
  std::array<std::byte, line_bytes> value_{};
};

/// Follows pointers, `limit` of them at most. It ends early at a null pointer, and with
/// `once_round` on its return to the start.
class ChaseStream : public AccessStream {
 public:
  ChaseStream(VirtualAddress start, std::uint64_t limit, bool once_round)
      : start_(start), pointer_(start.value), limit_(limit), once_round_(once_round) {}

  bool next(Access& access) override {
    const bool is_round = once_round_ && followed_ > 0 && pointer_ == start_.value;
    if (followed_ == limit_ || pointer_ == 0 || is_round) return false;
    ++followed_;
    access = {{pointer_}, sizeof pointer_, false, true, reinterpret_cast<std::byte*>(&pointer_)};
    return true;
  }

 private:
  VirtualAddress start_;
  std::uint64_t pointer_;
  std::uint64_t limit_;
  bool once_round_;
  std::uint64_t followed_ = 0;
};

/// memcpy: loads and stores in turn, a line of the target at a time.
class CopyStream : public AccessStream {
 public:
  struct LastUses {
    LastUse source;
    LastUse target;
  };

  CopyStream(VirtualAddress from, VirtualAddress to, std::uint64_t bytes, LastUses last_uses = {})
      : from_(from), to_(to), left_(bytes), last_uses_(last_uses) {}

  bool next(Access& access) override {
    if (left_ == 0) return false;
    const auto bytes = static_cast<std::uint32_t>(std::min(left_, to_.left_in(line_bytes)));
    access = {loaded_ ? to_ : from_, bytes, loaded_, false, line_.data()};
    access.last_use = loaded_ ? last_uses_.target : last_uses_.source;
    if (loaded_) {
      from_ = from_ + bytes;
      to_ = to_ + bytes;
      left_ -= bytes;
    }
    loaded_ = !loaded_;
    return true;
  }
  bool is_workload() const override { return false; }
  std::optional<Pass> as_pass() const override {
    return Pass{from_, to_, left_, 0, last_uses_.source, last_uses_.target};
  }

 private:
  VirtualAddress from_;
  VirtualAddress to_;
  std::uint64_t left_;
  LastUses last_uses_;
  bool loaded_ = false;
  std::array<std::byte, line_bytes> line_{};
};

}  // namespace uvasim::cpu
