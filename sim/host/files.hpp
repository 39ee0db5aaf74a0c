#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "sim/base/diagnostics.hpp"

namespace uvasim {

/// Begins the name of a file that is built into the program: "builtin:configs/designs/uva.yaml".
inline constexpr std::string_view builtin_prefix = "builtin:";

/// The most bytes of a text file, and of any pipe or device that is read whole.
inline constexpr std::uint64_t longest_text = std::uint64_t{256} << 20;

/// The text of the built-in file with this name, prefix included.
std::optional<std::string_view> builtin_text(std::string_view name);

/// Whether `path` is a built-in file, or anything on disk but a folder.
bool file_exists(const std::string& path);

/// A file's bytes as they are. Throws an InputError at `named_at` if it cannot be read or is
/// longer than `limit`.
std::string read_bytes(const std::string& path, const SourceLocation& named_at,
                       std::uint64_t limit);

/// A text file, on disk or built in, as plain_text gives it. Throws as read_bytes does.
std::shared_ptr<const SourceFile> read_source(const std::string& path,
                                              const SourceLocation& named_at);

/// Whether the name ends in one of `extensions`, such as ".yaml", in any letter case.
bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions);

/// `path` as seen from the folder of the file that names it. Absolute paths stay as they are.
std::string resolve_path(const std::string& path, const std::string& naming_file);

}  // namespace uvasim
