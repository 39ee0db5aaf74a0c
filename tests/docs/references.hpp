#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "tests/support/markdown.hpp"

namespace uvasim::docs {

end_to_end::Markdown read_page(const std::filesystem::path& file);

/// The page's relative links that lead to no file, or to no heading of it.
std::vector<std::string> broken_links(const std::filesystem::path& file);

/// The paths from the project's root that the page's code names, and that do not exist. A path
/// counts up to its first pattern or placeholder, such as `*` or `NAME`.
std::vector<std::string> missing_paths(const end_to_end::Markdown& page);

}  // namespace uvasim::docs
