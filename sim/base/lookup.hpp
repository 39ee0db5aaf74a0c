#pragma once

#include <algorithm>

namespace uvasim {

/// What a map has for a key, or null.
template <class Map, class Key>
auto* find_in(Map& map, const Key& key) {
  const auto found = map.find(key);
  return found != map.end() ? &found->second : nullptr;
}

/// The first item that passes `test`, or null.
template <class Items, class Test>
auto* first_that(Items& items, Test test) {
  const auto found = std::ranges::find_if(items, test);
  return found != std::end(items) ? &*found : nullptr;
}

template <class Item, class Items>
bool is_among(const Item& item, const Items& items) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

}  // namespace uvasim
