#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "sim/ptx/module.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

/// Where the variables that outlive a call are.
struct ModuleLayout {
  Image image;
  /// Each kernel lays out those that it uses.
  std::vector<const syntax::Declaration*> shared_variables;
  /// An offset in the image, or an index in `shared_variables`. Undefined externs have none.
  std::unordered_map<const syntax::Declaration*, std::uint64_t> places;
  /// By function: whether an indirect call may reach it.
  std::uint64_t local_bytes =
      0;  // of its own .local variables, with which each thread's memory starts
  std::vector<bool> address_taken;
};

ModuleLayout lay_out_module(const syntax::Module& module, const Source& source);

}  // namespace uvasim::ptx
