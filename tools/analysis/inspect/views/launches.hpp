#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "sim/formats/scenario/scenario.hpp"

namespace uvasim::inspect {

struct FoundLaunch {
  scenario::Launch launch;
  std::string step;
  std::uint64_t earlier = 0;  // launches of the same kernel before it
};

/// The first launch whose step or kernel is called `word`, or the one of that number, from 1.
std::optional<FoundLaunch> find_launch(const scenario::Scenario& scenario, const std::string& word);

/// The kernel of this name in the scenario's modules, or without a name their only one. Throws an
/// InputError at `where`.
const ptx::Kernel& find_kernel(const std::vector<std::shared_ptr<const ptx::Module>>& modules,
                               const std::optional<std::string>& name, const SourceLocation& where);

/// Throws the InputError for a word that find_launch does not know.
[[noreturn]] void refuse_launch(const scenario::Scenario& scenario, const std::string& word,
                                const SourceLocation& where);

}  // namespace uvasim::inspect
