#pragma once

#include <span>

#include "sim/host/embedded_files.hpp"

namespace uvasim {

/// D3's licence, and then D3.
std::span<const EmbeddedFile> plotting_library_files();
/// The files in script/ and style/.
std::span<const EmbeddedFile> page_parts();

}  // namespace uvasim
