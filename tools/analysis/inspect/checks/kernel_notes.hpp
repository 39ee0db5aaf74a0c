#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/ptx/inspect/module_text.hpp"

namespace uvasim::inspect {

/// What the checks need to know of a kernel's instructions.
class KernelNotes {
 public:
  struct Variable {
    std::string name;
    bool is_shared = false;
    std::uint64_t offset = 0;            // in shared memory, or in the module's image
    std::optional<std::uint64_t> bytes;  // none if it is as large as the launch says
  };
  struct Note {
    std::optional<Variable> variable;  // that an access must stay within
    bool result_is_read = false;
    bool is_aligned_barrier = false;
    bool may_be_merged = false;  // from several loads, of which the variable is one's
  };

  KernelNotes(const ptx::Kernel& kernel, ptx::ModuleText& text);

  const ptx::Kernel& kernel() const { return kernel_; }
  const Note& of(std::uint32_t instruction) const { return notes_[instruction]; }
  bool has_barriers() const { return has_barriers_; }
  bool grows_stack() const { return grows_stack_; }
  /// System scope if it has none.
  simt::Scope narrowest_fence() const { return narrowest_fence_; }
  bool lies_past(std::uint32_t barrier, std::uint32_t instruction);

  /// "add.cu:4 (PTX line 31)".
  std::string locate(std::uint32_t instruction) const;
  /// The same for all instructions of one line of source.
  std::string line_of(std::uint32_t instruction) const;
  /// "offset 8 of shared variable 'tile'".
  std::string describe_shared(std::uint64_t offset) const;

 private:
  std::optional<Variable> find_variable(std::string_view name, const ptx::ModuleText& text) const;

  ptx::Kernel kernel_;
  std::vector<Note> notes_;
  bool has_barriers_ = false;
  bool grows_stack_ = false;
  simt::Scope narrowest_fence_ = simt::Scope::system;
  std::map<std::uint32_t, std::vector<bool>> past_;  // by barrier
};

}  // namespace uvasim::inspect
