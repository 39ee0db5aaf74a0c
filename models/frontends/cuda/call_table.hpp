#pragma once

#include <cstring>
#include <functional>
#include <initializer_list>
#include <string_view>
#include <tuple>

#include "models/frontends/cuda/caller.hpp"

namespace uvasim::runtime {

/// A function of CUDA's APIs. Its handler is an ordinary function or a Task<> that takes the
/// Caller and then CUDA's own parameters, or the first of them.
struct ApiCall {
  /// For a call of the runtime, only whether it fails after a fault on a device matters.
  enum Needs : std::uint8_t { sound_context, ignores_faults, needs_no_context, needs_nothing };

  template <class Outcome, class... Parameters>
  ApiCall(std::string_view function, Outcome (*handler)(Caller&, Parameters...),
          Needs needed = sound_context)
      : name(function), needs(needed) {
    start = [handler](Caller& caller, [[maybe_unused]] const std::uint64_t* words) {
      // Braces, so that the words are taken in order.
      const std::tuple<Caller&, Parameters...> arguments{caller, take<Parameters>(words)...};
      if constexpr (std::is_void_v<Outcome>) {
        std::apply(handler, arguments);
        return std::optional<Task<>>();
      } else {
        return std::optional<Task<>>(std::apply(handler, arguments));
      }
    };
  }

  std::string_view name;  // ends in "@12" for the form that CUDA 12 alone has
  Needs needs;
  std::function<std::optional<Task<>>(Caller&, const std::uint64_t* words)> start;

 private:
  template <class T>
  static T take(const std::uint64_t*& words) {
    static_assert(std::is_trivially_copyable_v<T>);
    T value;
    std::memcpy(static_cast<void*>(&value), words, sizeof value);
    words += ceil_div(sizeof value, sizeof *words);
    return value;
  }
};

/// Each file of calls defines one of these.
struct CallRegistration {
  CallRegistration(std::initializer_list<ApiCall> calls);
};

/// For calls of the driver API that have the handler of one of the runtime.
struct AliasRegistration {
  struct Alias {
    std::string_view name;
    std::string_view of;
    ApiCall::Needs needs = ApiCall::sound_context;
  };
  AliasRegistration(std::initializer_list<Alias> aliases);
};

/// The handler of a hint.
inline void accept(Caller& /*caller*/) {}

inline bool is_of_driver_api(std::string_view name) {
  return name.starts_with("cu") && !name.starts_with("cuda");
}

/// Null if it is not supported. `name` lacks the suffix for per-thread default streams.
const ApiCall* find_call(std::string_view name, int cuda_major);

}  // namespace uvasim::runtime
