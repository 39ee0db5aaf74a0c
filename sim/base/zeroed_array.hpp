#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>

namespace uvasim {

/// `dense` is for an array that is used all over if it is used at all.
enum class Usage : bool { sparse, dense };

namespace detail {
struct FreeZeros {
  void operator()(void* zeros) const;
  std::size_t mapped_bytes = 0;
};
std::unique_ptr<void, FreeZeros> take_zeros(std::size_t bytes, Usage usage);
}  // namespace detail

/// An array of zeros that costs the host neither time nor memory until it is used.
template <class T>
requires std::is_trivially_copyable_v<T>
class ZeroedArray {
 public:
  explicit ZeroedArray(std::size_t size, Usage usage = Usage::sparse)
      : items_(detail::take_zeros(size * sizeof(T), usage)), size_(size) {}

  T& operator[](std::size_t index) { return static_cast<T*>(items_.get())[index]; }
  const T& operator[](std::size_t index) const { return static_cast<T*>(items_.get())[index]; }
  std::size_t size() const { return size_; }

 private:
  std::unique_ptr<void, detail::FreeZeros> items_;
  std::size_t size_;
};

}  // namespace uvasim
