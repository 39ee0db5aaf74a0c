#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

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

/// The first item with that name, or null.
template <class Items>
auto* find_named(Items&& items, std::string_view name) {
  return first_that(items, [&](const auto& item) { return item.name == name; });
}

template <class Name = std::string, class Items>
std::vector<Name> names_of(const Items& items) {
  std::vector<Name> names(std::size(items));
  std::ranges::transform(items, names.begin(), [](const auto& item) { return Name(item.name); });
  return names;
}

template <class Item, class Items>
bool is_among(const Item& item, const Items& items) {
  return std::find(std::begin(items), std::end(items), item) != std::end(items);
}

}  // namespace uvasim
