#include "sim/formats/trace/input/input.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <limits>

#include "sim/base/units.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {

Input::Input(Source& source, OnProgress on_progress)
    : source_(source), on_progress_(std::move(on_progress)), contents_(open_contents(source)) {
  line_end_ = line_end_of(contents_->peek(64 * KiB));
}

std::string_view Input::head() { return contents_->peek(MiB); }

std::string_view Input::peek(std::size_t bytes) {
  if (contents_->held().size() >= bytes) return contents_->held();
  report_progress();
  const std::string_view held = contents_->peek(bytes);
  if (held.size() < bytes && !damage().empty()) {
    fail_at(line_number_ > 0 ? line_number_ + 1 : 0, 1, damage());
  }
  return held;
}

bool Input::next_line_slowly() {
  line_ = {};
  for (std::size_t searched = contents_->held().size();;) {
    const std::string_view held = peek(searched + 1);
    const std::size_t end = std::min(held.find(line_end_, searched), held.size());
    if (end > longest_line) {
      fail_at(line_number_ + 1, 1,
              fmt::format("this line is longer than {}, which no trace's is",
                          format_bytes(longest_line)));
    }
    if (end < held.size()) {
      take_line(held.substr(0, end), 1);
      return true;
    }
    if (held.empty()) return false;
    if (held.size() == searched) {
      take_line(held, 0);
      is_line_unended_ = true;
      return true;
    }
    searched = held.size();
  }
}

void Input::report_progress() const {
  if (!on_progress_) return;
  const std::string file = std::filesystem::path(name()).filename().string();
  const std::uint64_t position = contents_->position();
  const std::uint64_t size = source_.size().value_or(0);
  on_progress_(size > 0 ? fmt::format("{}: {}% read", file, position * 100 / size)
                        : fmt::format("{}: {} read", file, format_bytes(position)));
}

void Input::fail(std::string_view message, std::string_view part) const {
  const bool is_within = part.data() >= line_.data() && part.data() <= line_.data() + line_.size();
  const auto offset = is_within ? static_cast<std::size_t>(part.data() - line_.data()) : 0;
  const std::string_view shown = line_.substr(offset > 60 ? offset - 30 : 0);
  fail_at(line_number_, offset + 1,
          fmt::format("{}{}{}\n  {}{}", message, lookalike_note(line_),
                      is_line_unended_ ? "; the file ends within this line, as if it was cut" : "",
                      shown.size() < line_.size() ? "..." : "", shortened(shown, 100)));
}

void Input::fail_at(std::uint64_t line, std::uint64_t column, std::string message) const {
  constexpr std::uint64_t most = std::numeric_limits<std::uint32_t>::max();
  if (line > most || column > most) {
    message = fmt::format("line {}, column {}: {}", line, column, message);
    line = 0;
  }
  throw InputError({std::make_shared<SourceFile>(SourceFile{name(), {}}),
                    static_cast<std::uint32_t>(line), static_cast<std::uint32_t>(column)},
                   std::move(message));
}

}  // namespace uvasim::trace
