#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "sim/formats/scenario/input/quantity.hpp"

namespace uvasim::scenario {

/// The names that an expression can use: params, and the indices of the repeats around it. Uses of
/// the indices are counted, which tells what has to be worked out again in each repetition.
class Params {
 public:
  void define(const std::string& name, const Quantity& value) { params_[name] = {value}; }

  /// The values of a `for`, in place of all indices.
  using Indices = std::vector<std::pair<std::string, std::uint64_t>>;
  void set_indices(const Indices& indices) {
    indices_.clear();
    is_within_for_ = !indices.empty();
    for (const auto& [name, value] : indices) {
      push_index(name);
      set_index(value);
    }
  }

  bool is_within_for() const { return is_within_for_; }

  /// Enters a repeat. Its index starts at zero, and hides any other use of the name.
  void push_index(std::string name) { indices_.push_back({{}, std::move(name)}); }
  void set_index(std::uint64_t value) { indices_.back().value.amount = Number(value); }
  void pop_index() { indices_.pop_back(); }

  /// Null if there is no such name.
  const Quantity* find(std::string_view name) const;
  std::vector<std::string> names() const;
  /// Whether a param has been looked for.
  bool is_used(const std::string& name) const { return params_.at(name).used; }

  bool is_in_repeat() const { return !indices_.empty(); }
  /// Whether one of the words in `text` is an index.
  bool mentions_index(std::string_view text) const;
  bool innermost_index_used() const { return indices_.back().used; }
  std::uint64_t index_uses() const { return index_uses_; }

 private:
  struct Param {
    Quantity value;
    mutable bool used = false;
  };
  struct Index : Param {
    std::string name;
  };

  std::map<std::string, Param, std::less<>> params_;
  std::vector<Index> indices_;
  mutable std::uint64_t index_uses_ = 0;
  bool is_within_for_ = false;
};

}  // namespace uvasim::scenario
