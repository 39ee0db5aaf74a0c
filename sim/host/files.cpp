#include "sim/host/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <system_error>
#include <vector>

#include "sim/base/text.hpp"
#include "sim/base/units.hpp"
#include "sim/host/embedded_files.hpp"
#include "sim/host/input_watcher.hpp"

namespace uvasim {
namespace {

/// A "did you mean" among the files in the folder of a missing one.
std::string suggest_neighbour(const std::filesystem::path& missing) {
  constexpr std::size_t most_neighbours = 10'000;
  std::vector<std::string> names;
  std::error_code error;
  std::filesystem::directory_iterator entry(missing.has_parent_path() ? missing.parent_path() : ".",
                                            error);
  for (; !error && entry != end(entry) && names.size() < most_neighbours; entry.increment(error)) {
    if (has_extension(entry->path().native(), {lower_case(missing.extension().native())})) {
      names.push_back(entry->path().filename().string());
    }
  }
  return did_you_mean(missing.filename().string(), names);
}

std::string advice_on_missing(const std::string& path) {
  if (path.starts_with("~/") || contains(path, "/~/")) {
    return "; only a shell knows '~', so write the path in full";
  }
  if (contains(path, "\\")) return "; folders are parted by '/', not '\\'";
  return suggest_neighbour(path);
}

[[noreturn]] void refuse_file(const std::string& path, const SourceLocation& named_at, int code) {
  const std::string reason = std::generic_category().message(code);
  throw InputError(named_at, "cannot read '{}': {}{}", path, reason,
                   code == ENOENT ? advice_on_missing(path) : "");
}

std::string read_from_disk(const std::string& path, const SourceLocation& named_at,
                           std::uint64_t limit) {
  const auto close = [](std::FILE* open) { static_cast<void>(std::fclose(open)); };
  const std::unique_ptr<std::FILE, decltype(close)> file(std::fopen(path.c_str(), "rb"), close);
  if (!file) refuse_file(path, named_at, errno);

  std::error_code unknown_size;  // as for a pipe, which may never end
  const std::uint64_t size = std::filesystem::file_size(path, unknown_size);
  if (unknown_size) limit = std::min(limit, longest_text);
  const auto require_within_limit = [&](std::uint64_t length) {
    if (length <= limit) return;
    throw InputError(named_at, "'{}' is longer than the limit of {}", path, format_bytes(limit));
  };

  std::string bytes;
  if (!unknown_size) {
    require_within_limit(size);
    bytes.reserve(size);
  }
  std::vector<char> piece(64 * KiB);
  while (std::feof(file.get()) == 0) {
    const std::size_t count = std::fread(piece.data(), 1, piece.size(), file.get());
    if (std::ferror(file.get()) != 0) refuse_file(path, named_at, errno);
    require_within_limit(bytes.size() + count);
    bytes.append(piece.data(), count);
  }
  return bytes;
}

std::string stand_in_or(const std::string& path) {
  InputWatcher* watcher = InputWatcher::current();
  return watcher != nullptr ? watcher->stand_in(path).value_or(path) : path;
}

}  // namespace

std::optional<std::string_view> builtin_text(std::string_view name) {
  if (!name.starts_with(builtin_prefix)) return std::nullopt;
  name.remove_prefix(builtin_prefix.size());
  for (const EmbeddedFile& file : embedded_files()) {
    if (file.path == name) return file.text;
  }
  return std::nullopt;
}

bool file_exists(const std::string& path) {
  if (builtin_text(path)) return true;
  std::error_code error;
  const auto status = std::filesystem::status(stand_in_or(path), error);
  return std::filesystem::exists(status) && !std::filesystem::is_directory(status);
}

std::string read_bytes(const std::string& path, const SourceLocation& named_at,
                       std::uint64_t limit) {
  if (const auto text = builtin_text(path)) return std::string(*text);
  std::string bytes = read_from_disk(stand_in_or(path), named_at, limit);
  if (InputWatcher* watcher = InputWatcher::current()) watcher->on_read(path, bytes);
  return bytes;
}

std::shared_ptr<const SourceFile> read_source(const std::string& path,
                                              const SourceLocation& named_at) {
  std::optional<std::string> text = plain_text(read_bytes(path, named_at, longest_text));
  if (!text) {
    throw InputError({std::make_shared<SourceFile>(SourceFile{path, {}}), 1, 1},
                     "this file starts as UTF-16, but is damaged or cut; save it as UTF-8");
  }
  return std::make_shared<SourceFile>(SourceFile{path, std::move(*text)});
}

bool has_extension(std::string_view path, std::initializer_list<std::string_view> extensions) {
  const std::string name = lower_case(path);
  return std::ranges::any_of(extensions,
                             [&](std::string_view extension) { return name.ends_with(extension); });
}

std::string resolve_path(const std::string& path, const std::string& naming_file) {
  if (path.starts_with(builtin_prefix)) return path;
  if (naming_file.starts_with(builtin_prefix) && !path.starts_with('/')) {
    const std::filesystem::path namer = naming_file.substr(builtin_prefix.size());
    return std::string(builtin_prefix) + (namer.parent_path() / path).lexically_normal().string();
  }
  if (naming_file == "/dev/stdin" || naming_file.starts_with("/dev/fd/"))
    return path;  // a pipe has no folder
  // Not normalised: ".." after a symbolic link is not the folder that holds the link.
  return (std::filesystem::path(naming_file).parent_path() / path).string();
}

}  // namespace uvasim
