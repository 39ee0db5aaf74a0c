#include <algorithm>

#include "sim/formats/trace/profile/profile_table.hpp"
#include "sim/formats/trace/profile/readers.hpp"

// Finds the tables of Nsight Systems and nvprof among whatever else was printed.
namespace uvasim::trace {

void read_profile_csv(Input& input, Events& events, KernelNames& names, Reading& reading) {
  std::optional<ProfileTable> table;
  ProfileTable::Findings findings{names};
  while (input.next_line()) {
    const std::string_view line = trimmed(input.line());
    if (line.starts_with("==")) continue;
    const bool may_be_header = !line.empty() && !is_digit(line.front());
    if (may_be_header && format_of_profile_heading(line)) {
      table.emplace(input, findings);
    } else if (may_be_header && is_summary_heading(line)) {
      if (table) table->start_summary();
    } else if (table && table->split_row()) {
      if (const std::optional<Event> event = table->read_row()) events.add(*event);
    }
  }
  if (!table) input.fail_file("expected a header with 'Start', 'Duration', 'Stream' and 'Name'");
  reading.note_count(findings.idle_rows, "row",
                     "of page faults or calls had no part in the replay.");
  reading.note_count(findings.strange_memories, "copy",
                     "named a kind of memory that no profiler does, which was ignored.");
}

std::optional<Format> format_of_profile_heading(std::string_view line) {
  const std::string words = lower_case(line.substr(0, 1024));
  if (!contains(words, "dur") && !contains(words, "end")) return std::nullopt;
  const Header header(line);
  const ProfileColumns columns(header);
  if (!columns.is_trace()) return std::nullopt;
  return header.unit(*columns.start).empty() ? Format::nvprof : Format::nsys;
}

bool is_summary_heading(std::string_view line) {
  if (std::ranges::any_of(line, is_digit)) return false;
  return contains(line, "Time(%)") || contains(line, "Time (%)") ||
         (contains(line, "Total") && contains(line, "Avg") && contains(line, "Max"));
}

}  // namespace uvasim::trace
