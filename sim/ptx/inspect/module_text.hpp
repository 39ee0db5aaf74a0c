#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "sim/ptx/module.hpp"
#include "sim/ptx/syntax/tree.hpp"

namespace uvasim::ptx {

/// What the text says of an instruction, and a Program has forgotten.
struct Written {
  std::vector<std::string_view> results;  // the registers' names
  bool result_is_read = false;
  bool is_aligned_barrier = false;  // every thread must wait at this very instruction
  bool is_vector = false;
  std::string_view variable;  // that its address is certain to derive from, if any
};

/// A module as it was written. It reads the text again, so that a run need not keep the tree.
class ModuleText {
 public:
  explicit ModuleText(std::shared_ptr<const SourceFile> file);

  /// For an instruction of one of its kernels. All is empty for one that the text lacks.
  const Written& of(const Kernel& kernel, std::uint32_t instruction);
  /// With its guard, on one line.
  std::string spelling_of(const Kernel& kernel, std::uint32_t instruction) const;
  /// A .global or .const variable, or null.
  const Variable* find_variable(std::string_view name) const;

 private:
  using Place = std::pair<std::uint32_t, std::uint32_t>;  // line and column

  void read(const syntax::Function& function);

  Source source_;
  syntax::Module tree_;
  std::vector<Variable> variables_;
  std::vector<std::size_t> line_starts_{0};
  std::map<Place, const syntax::Function*> unread_;  // by their ends
  std::map<Place, Written> statements_;
};

}  // namespace uvasim::ptx
