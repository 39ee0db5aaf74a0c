#pragma once

#include <span>
#include <string_view>

namespace uvasim {

struct EmbeddedFile {
  std::string_view path;  // from the project's root, such as "configs/designs/uva.yaml"
  std::string_view text;
};

/// The presets and workloads that are built into the program, sorted by path.
std::span<const EmbeddedFile> embedded_files();

}  // namespace uvasim
