#pragma once

#include <string>
#include <vector>

#include "tests/support/markdown.hpp"

namespace uvasim::docs {

/// A message for each block.
struct Trial {
  std::vector<std::string> failures;  // it does not do what the page shows
  std::vector<std::string> skips;     // it needs a program that is not there
};

/// Follows a page's blocks from top to bottom in a new folder, as a reader would.
/// docs/maintaining.md has the rules.
Trial try_examples(const end_to_end::Markdown& page);

}  // namespace uvasim::docs
