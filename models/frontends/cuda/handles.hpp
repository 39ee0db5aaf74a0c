#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>

#include "models/frontends/cuda/api/refusal.hpp"

namespace uvasim::runtime {

/// What the program holds for a stream, an event and the like. None is used twice.
using Handle = std::uint64_t;

template <class T>
class Handles {
 public:
  /// Each kind has handles of its own, so that one is not taken for another.
  Handles(unsigned kind, Error if_unknown) : next_(Handle{kind} << 32), if_unknown_(if_unknown) {}

  Handle add(T object) { return share(std::make_shared<T>(std::move(object))); }
  Handle share(std::shared_ptr<T> object) {
    objects[next_ += 16] = std::move(object);
    return next_;
  }
  const std::shared_ptr<T>& at(Handle handle) const {
    const auto found = objects.find(handle);
    require(found != objects.end(), if_unknown_);
    return found->second;
  }
  void remove(Handle handle) { require(objects.erase(handle) == 1, if_unknown_); }

  std::map<Handle, std::shared_ptr<T>> objects;

 private:
  Handle next_;
  Error if_unknown_;
};

}  // namespace uvasim::runtime
