#pragma once

#include <optional>
#include <vector>

#include "tools/analysis/sweep/store/recipe.hpp"
#include "tools/uvasim/sweep/request.hpp"

namespace uvasim::cli {

/// One point of a request, in the user's words.
struct PointDraft {
  PointDraft(const SweepRequest& request, const sweep::Choices& choices);

  /// Only what loading it takes.
  sweep::Recipe recipe() const;
  /// The loader knows nothing of axes: this points its error at what the user wrote.
  InputError explain(const InputError& error) const;

  std::vector<sweep::Setting> varied;  // by axis
  std::optional<sweep::Text> workload;
  std::vector<sweep::Text> program;
  std::optional<sweep::Text> platform;
  std::optional<sweep::Text> design;
  std::vector<sweep::Setting> settings;
  bool functional = false;
  scenario::Lifetime lifetime = scenario::Lifetime::steady;
};

}  // namespace uvasim::cli
