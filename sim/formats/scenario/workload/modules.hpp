#pragma once

#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "sim/formats/scenario/input/yaml.hpp"
#include "sim/ptx/module.hpp"

namespace uvasim::scenario {

/// A scenario's modules, and the kernels and variables in them by name.
class Modules {
 public:
  template <class Item>
  struct Found {
    std::size_t module = 0;
    const Item* item = nullptr;
  };

  /// Loads or compiles one file, or a list of them.
  void load(const Yaml& files);
  const std::vector<std::shared_ptr<const ptx::Module>>& all() const { return modules_; }

  /// By its name in the PTX or, where that is unique, by any form of its name in C++.
  Found<ptx::Kernel> kernel(const Yaml& name) const;
  /// Likewise, but with a null item if there is none.
  Found<ptx::Variable> variable(std::string_view name, const Yaml& named_at) const;

 private:
  /// A kernel is linked only when it is looked up, so it is known by its name alone.
  struct Entry {
    std::size_t module = 0;
    std::string_view name;
    const ptx::Variable* variable = nullptr;
  };
  using Directory = std::map<std::string, std::vector<Entry>, std::less<>>;

  const Entry* find(const Directory& directory, std::string_view name, const Yaml& named_at) const;

  std::vector<std::shared_ptr<const ptx::Module>> modules_;
  std::vector<std::string> files_;
  Directory kernels_;
  Directory variables_;
};

}  // namespace uvasim::scenario
