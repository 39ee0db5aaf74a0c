#include "tools/uvasim/progress_line.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <iostream>
#include <utility>

#include "tools/analysis/report/terminal_text.hpp"

namespace uvasim::cli {
namespace {

constexpr auto shortest_showing = 100ms;
constexpr std::string_view wipe_line = "\r\033[K";

std::size_t terminal_width() {
  winsize size{};
  const bool known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
  return known ? size.ws_col : report::screen_width;
}

}  // namespace

std::string describe(const Progress& progress) {
  const std::uint64_t step = progress.steps_done + 1;
  const std::uint64_t count = progress.step_count;  // a program's is not known
  std::string text = count == 0 ? fmt::format("step {}", step)
                                : fmt::format("step {} of {}", std::min(step, count), count);
  if (progress.simulated > Time{}) text += ", " + format_time(progress.simulated) + " simulated";
  if (!progress.activity.empty()) text += ", " + progress.activity;
  return text;
}

void ProgressLine::wipe() {
  if (std::exchange(shown_, false)) std::cerr << wipe_line;
}

void ProgressLine::show(std::string_view text) {
  const auto elapsed = std::chrono::steady_clock::now() - start_;
  if (elapsed < quiet_until_ || isatty(STDERR_FILENO) == 0) return;
  quiet_until_ = elapsed + shortest_showing;

  const std::string line = fmt::format("{} s: {}", elapsed / 1s, text);
  std::cerr << fmt::format("{}{}", wipe_line, elide(line, terminal_width() - 1));
  shown_ = true;
}

}  // namespace uvasim::cli
