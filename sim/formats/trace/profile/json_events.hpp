#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/formats/trace/input/input.hpp"

namespace uvasim::trace {

/// An entry of Chrome's trace format: its scalar members and those of its `args`, as text.
class JsonEvent {
 public:
  std::uint64_t line = 0;

  /// Empty if there is none. A member of `args` is "args.NAME".
  std::string_view operator[](std::string_view key) const {
    for (std::size_t index = 0; index < count_; ++index) {
      if (members_[index].first == key) return members_[index].second;
    }
    return {};
  }
  void clear() { count_ = 0; }
  void add(std::string_view key, std::string_view value) {
    constexpr std::size_t most_members = 1000;  // a profiler writes a few dozen
    if (count_ == most_members) return;
    if (count_ == members_.size()) members_.emplace_back();
    members_[count_].first = key;
    members_[count_++].second = value;
  }

 private:
  std::vector<std::pair<std::string, std::string>> members_;  // kept for their memory
  std::size_t count_ = 0;
};

/// Calls `visit` for each entry of `traceEvents`, or of a list that is the whole file. Throws an
/// InputError where the JSON is damaged.
void for_each_json_event(Input& input, const std::function<void(const JsonEvent&)>& visit);

/// Where the JSON starts, behind any output of the program; npos if it does not.
std::size_t json_start(std::string_view head);

}  // namespace uvasim::trace
