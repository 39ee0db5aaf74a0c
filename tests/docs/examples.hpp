#pragma once

#include <string>
#include <vector>

#include "tests/support/markdown.hpp"

namespace uvasim::docs {

/// Follows a page's blocks from top to bottom in a new folder, as a reader would, and gives a
/// message for each that does not do what the page shows. docs/maintaining.md has the rules.
std::vector<std::string> failed_examples(const end_to_end::Markdown& page);

}  // namespace uvasim::docs
