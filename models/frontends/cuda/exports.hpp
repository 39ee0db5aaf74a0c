#pragma once

#include <map>
#include <memory>
#include <typeindex>

#include "models/frontends/cuda/api/refusal.hpp"
#include "sim/formats/cuda/runtime_link.hpp"

namespace uvasim::runtime {

/// What processes have offered to each other. A handle keeps nothing alive.
class Exports {
 public:
  /// The same one for the same object.
  template <class T>
  cuda::link::IpcHandle add(const std::shared_ptr<T>& object) {
    const auto [entry, is_new] = numbers_.try_emplace(object, first_number + 16 * objects_.size());
    if (is_new) objects_.try_emplace(entry->second, object, typeid(T));
    return {{mark, entry->second}};
  }

  /// Throws invalid_value.
  template <class T>
  std::shared_ptr<T> find(const cuda::link::IpcHandle& handle) const {
    const auto found = objects_.find(handle.words[1]);
    require(handle.words[0] == mark && found != objects_.end() &&
            found->second.second == typeid(T) && !found->second.first.expired());
    return std::static_pointer_cast<T>(found->second.first.lock());
  }

 private:
  static constexpr std::uint64_t mark = 0x6D69'7361'7675;
  static constexpr std::uint64_t first_number = std::uint64_t{14} << 32;

  std::map<std::weak_ptr<void>, std::uint64_t, std::owner_less<>> numbers_;
  std::map<std::uint64_t, std::pair<std::weak_ptr<void>, std::type_index>> objects_;
};

}  // namespace uvasim::runtime
