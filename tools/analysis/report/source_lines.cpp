#include "tools/analysis/report/source_lines.hpp"

#include <array>
#include <filesystem>

#include "sim/base/lookup.hpp"
#include "sim/base/text.hpp"
#include "sim/host/files.hpp"

namespace uvasim::report {
namespace {

std::string source_text(const std::string& file, const std::string& ptx_file) {
  constexpr std::array extensions{".cu", ".cuh", ".h",   ".hh",  ".hpp", ".hxx",
                                  ".c",  ".cc",  ".cpp", ".cxx", ".inl", ".py"};
  const std::string extension = std::filesystem::path(file).extension();
  if (!is_among(extension, extensions)) return "";
  for (const std::string& path : {resolve_path(file, ptx_file), file}) {
    std::error_code ignored;
    if (!builtin_text(path) && !std::filesystem::is_regular_file(path, ignored)) continue;
    try {
      return read_source(path, {})->text;
    } catch (const InputError&) {  // the lines' numbers will have to do
    }
  }
  return "";
}

}  // namespace

TextLines::TextLines(const std::string& text) {
  for (const std::string_view line : split(text, '\n')) lines_.emplace_back(line);
}

std::string TextLines::at(std::uint32_t line) const {
  constexpr std::size_t longest_line = 200;
  if (line == 0 || line > lines_.size()) return "";
  const std::string text = lines_[line - 1].substr(0, longest_line);
  return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::string SourceLines::at(const std::string& file, std::uint32_t line) {
  if (!files_.contains(file)) files_.emplace(file, source_text(file, ptx_file_));
  return files_.at(file).at(line);
}

}  // namespace uvasim::report
