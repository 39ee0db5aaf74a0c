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
  /// A kernel is linked only when it is looked up.
  struct KernelName {
    std::string name;
  };

  template <class Item>
  using Directory = std::map<std::string, std::vector<Found<Item>>, std::less<>>;

  template <class Item>
  Found<Item> find(const Directory<Item>& directory, std::string_view name,
                   const Yaml& named_at) const;

  std::vector<std::shared_ptr<const ptx::Module>> modules_;
  std::vector<std::string> files_;
  std::vector<std::shared_ptr<const KernelName>> kernel_names_;
  Directory<KernelName> kernels_;
  Directory<ptx::Variable> variables_;
};

}  // namespace uvasim::scenario
