#include "tools/analysis/report/terminal_text.hpp"

#include <fmt/format.h>

namespace uvasim::report {

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  const std::string whole = printable(text);
  std::vector<std::string> lines;
  for (std::string_view rest = whole; !rest.empty();) {
    std::size_t end = start_that_fits(rest, std::max<std::size_t>(width, 2)).size();
    if (const std::size_t space = rest.rfind(' ', end); end < rest.size() && space != rest.npos) {
      end = space;
    }
    if (end > 0) lines.emplace_back(rest.substr(0, end));
    rest.remove_prefix(std::min(rest.find_first_not_of(' ', end), rest.size()));
  }
  return lines;
}

std::string paragraph(std::string_view text, std::size_t max_rows) {
  std::vector<std::string> lines = wrap(text, screen_width);
  if (lines.size() > max_rows) {
    lines[max_rows - 1] = elide(lines[max_rows - 1] + " " + lines[max_rows], screen_width);
    lines.resize(max_rows);
  }
  return lines.empty() ? "" : fmt::format("{}\n", fmt::join(lines, "\n"));
}

}  // namespace uvasim::report
