#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

namespace uvasim {

/// Objects that are lent out by number and used again. They keep their address and, between
/// loans, their contents. A new one has only what its own initialisers give it.
template <class T>
class Pool {
 public:
  using Index = std::uint32_t;

  Index take() {
    if (free_.empty()) {
      if (made_ % shelf_size == 0) shelves_.push_back(std::make_unique_for_overwrite<Shelf>());
      return made_++;
    }
    const Index index = free_.back();
    free_.pop_back();
    return index;
  }
  void give_back(Index index) { free_.push_back(index); }

  T& operator[](Index index) { return (*shelves_[index / shelf_size])[index % shelf_size]; }
  std::size_t lent() const { return made_ - free_.size(); }

 private:
  // Unlike a deque's, so that the list of them stays in the host's cache.
  static constexpr Index shelf_size = 32;
  using Shelf = std::array<T, shelf_size>;

  std::vector<std::unique_ptr<Shelf>> shelves_;
  Index made_ = 0;
  std::vector<Index> free_;
};

}  // namespace uvasim
