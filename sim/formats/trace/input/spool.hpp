#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "sim/host/file_descriptor.hpp"

namespace uvasim::trace {

/// Where an array lies in a spool.
template <class T>
struct Stored {
  std::uint64_t offset = 0;
  std::uint64_t count = 0;

  Stored part(std::uint64_t first, std::uint64_t length) const {
    return {offset + first * sizeof(T), length};
  }
};

/// Bytes that are put aside for later. All but the last megabyte go to a file without a name, in
/// $TMPDIR or else /var/tmp. Throws std::system_error if that cannot be written.
class Spool {
 public:
  Spool() = default;
  Spool(const Spool&) = delete;
  Spool& operator=(const Spool&) = delete;

  std::uint64_t size() const { return on_disk_ + tail_.size(); }
  /// Gives the offset of the first byte.
  std::uint64_t append(std::string_view bytes);
  void read(std::uint64_t offset, std::span<char> out) const;

  template <class T>
  Stored<T> store(const std::vector<T>& items) {
    static_assert(std::is_trivially_copyable_v<T>);
    return {append({reinterpret_cast<const char*>(items.data()), items.size() * sizeof(T)}),
            items.size()};
  }
  template <class T>
  std::vector<T> load(Stored<T> stored) const {
    std::vector<T> items(stored.count);
    read(stored.offset, {reinterpret_cast<char*>(items.data()), items.size() * sizeof(T)});
    return items;
  }

 private:
  void write_out(std::string_view bytes);

  FileDescriptor file_;
  std::uint64_t on_disk_ = 0;
  std::string tail_;
};

/// Goes through a stored array, of which it holds a few kilobytes.
template <class T>
class StoredCursor {
 public:
  StoredCursor(const Spool& spool, Stored<T> stored) : spool_(&spool), rest_(stored) { refill(); }

  /// Null at the end.
  const T* front() const { return next_ < held_.size() ? &held_[next_] : nullptr; }
  void pop() {
    if (++next_ == held_.size()) refill();
  }

 private:
  void refill() {
    const std::uint64_t count = std::min<std::uint64_t>(rest_.count, 8192 / sizeof(T));
    held_ = spool_->load(rest_.part(0, count));
    rest_ = rest_.part(count, rest_.count - count);
    next_ = 0;
  }

  const Spool* spool_;
  Stored<T> rest_;
  std::vector<T> held_;
  std::size_t next_ = 0;
};

}  // namespace uvasim::trace
