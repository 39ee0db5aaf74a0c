#include "sim/formats/scenario/input/params.hpp"

#include <algorithm>

#include "sim/formats/scenario/input/names.hpp"

namespace uvasim::scenario {

const Quantity* Params::find(std::string_view name) const {
  for (auto index = indices_.rbegin(); index != indices_.rend(); ++index) {
    if (index->name != name) continue;
    index->used = true;
    ++index_uses_;
    return &index->value;
  }
  const auto param = params_.find(name);
  if (param == params_.end()) return nullptr;
  param->second.used = true;
  return &param->second.value;
}

std::vector<std::string> Params::names() const {
  std::vector<std::string> names = names_in(params_);
  for (const Index& index : indices_) {
    if (!index.name.empty()) names.push_back(index.name);
  }
  return names;
}

bool Params::mentions_index(std::string_view text) const {
  while (!text.empty()) {
    const std::string_view word = leading_name(text);
    if (!word.empty() && std::ranges::count(indices_, word, &Index::name) > 0) return true;
    text.remove_prefix(std::max<std::size_t>(word.size(), 1));
  }
  return false;
}

}  // namespace uvasim::scenario
