#pragma once

#include <vector>

#include "tools/analysis/sweep/store/recipe.hpp"
#include "tools/uvasim/sweep/request.hpp"

namespace uvasim::cli {

/// One point of a request.
struct PointDraft : RunWords {
  PointDraft(const SweepRequest& request, const sweep::Choices& choices);

  /// Only what loading it takes.
  sweep::Recipe recipe() const;
  /// The loader knows nothing of axes: this points its error at what the user wrote.
  InputError explain(const InputError& error) const;

  std::vector<sweep::Setting> varied;  // by axis
};

}  // namespace uvasim::cli
