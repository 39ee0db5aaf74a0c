#include "sim/formats/trace/profile/profile_table.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "sim/base/lookup.hpp"
#include "sim/formats/trace/profile/readers.hpp"

namespace uvasim::trace {
namespace {

bool is_known_memory(std::string_view kind) {
  constexpr std::array<std::string_view, 10> known{
      "",      "pageable", "pinned",        "host",           "device",
      "array", "managed",  "device static", "managed static", "unknown"};
  return is_among(lower_case(kind), known);
}

}  // namespace

ProfileTable::ProfileTable(Input& input, Findings& findings)
    : input_(input),
      findings_(findings),
      header_(input.line()),
      columns_(header_),
      rows_(input, header_.delimiter()),
      units_(header_.units()) {
  is_nvprof_ = units_[*columns_.start].empty() || header_.find({"registersperthread"});
}

bool ProfileTable::split_row() {
  rows_.split();
  const bool has_start = rows_.text(columns_.start).find_first_of("0123456789") == 0;
  if (summary_cells_) {
    if (!has_start || rows_.size() != header_.size() || rows_.size() == *summary_cells_)
      return false;
    summary_cells_.reset();
  }
  if (rows_.size() >= header_.size()) return rows_.filled() > 0;
  const std::string_view line = trimmed(input_.line());
  const bool starts_as_row = !line.empty() && (is_digit(line.front()) || line.front() == '"');
  return rows_.size() * 2 > header_.size() || (has_start && rows_.size() > 2) ||
         (has_start && is_cut_near_start()) || (starts_as_row && input_.is_line_unended());
}

void ProfileTable::start_summary() {
  rows_.split();
  summary_cells_ = rows_.size();
}

std::optional<Event> ProfileTable::read_row() {
  if (nanoseconds_in(rows_.text(columns_.start))) {  // nvprof's row of units
    for (std::size_t column = 0; column < units_.size(); ++column) {
      units_[column] = rows_.text(column);
    }
    return std::nullopt;
  }
  if (rows_.text(columns_.start).empty() && rows_.text(columns_.name).empty()) return std::nullopt;
  if (rows_.size() == 1) {
    input_.fail("this row was cut within its first cell; if it is the program's output, delete it");
  }
  if (rows_.size() < header_.size() || rows_.filled() > header_.size()) {
    input_.fail(
        fmt::format("this row has {} cells, and the header {}", rows_.size(), header_.size()));
  }
  if (ends_within_quotes())
    input_.fail("this row was cut before its closing quote", rows_.text(rows_.size() - 1));
  Event event;
  if (!classify(event)) {
    ++findings_.idle_rows;
    return std::nullopt;
  }
  read_times(event);
  if (event.kind == Event::Kind::kernel) {
    event.name = findings_.kernel_names.add(rows_.text(columns_.name));
  } else {
    read_size(event);
  }
  if (event.kind == Event::Kind::copy &&
      !(is_known_memory(rows_.text(columns_.from)) && is_known_memory(rows_.text(columns_.to)))) {
    ++findings_.strange_memories;
  }
  const auto number_of = [&](Rows::Column column) {
    const auto next = static_cast<std::uint32_t>(findings_.devices.size());
    return findings_.devices.try_emplace(std::string(rows_.text(column)), next).first->second;
  };
  const bool is_between = !rows_.text(columns_.target_device).empty();
  event.device = number_of(is_between ? columns_.source_device : columns_.device);
  if (is_between) event.peer = number_of(columns_.target_device);
  event.stream = rows_.amount(columns_.stream, "a stream's number", 1, latest_ns).value_or(0);
  return event;
}

/// A lone number, or two of which the first is as long as a profiler's times are.
bool ProfileTable::is_cut_near_start() const {
  constexpr std::size_t shortest_time = 6;
  const auto is_number = [&](std::size_t column) {
    return rows_.text(column).find_first_not_of("0123456789.,") == std::string_view::npos;
  };
  if (rows_.size() == 1) return is_number(0);
  return rows_.size() == 2 && is_number(0) && is_number(1) &&
         rows_.text(columns_.start).size() >= shortest_time;
}

bool ProfileTable::ends_within_quotes() const {
  const std::string_view line = input_.line();
  const std::string_view last = rows_.text(rows_.size() - 1);
  if (last.empty()) return false;
  const auto at = static_cast<std::size_t>(last.data() - line.data());
  return line.substr(0, at).ends_with('"') && !contains(line.substr(at + last.size()), "\"");
}

bool ProfileTable::classify(Event& event) const {
  const std::string_view name = rows_.text(columns_.name);
  if (name.empty()) input_.fail("expected a name", name);
  if (!name.starts_with('[')) {
    if (rows_.text(columns_.grid).empty() && rows_.number(columns_.bytes, "a size") > 0) {
      input_.fail("this row has a size, so expected a name such as '[CUDA memcpy HtoD]'", name);
    }
    // With --print-api-trace, the host's calls have rows too.
    return !columns_.grid || !rows_.text(columns_.grid).empty() ||
           !rows_.text(columns_.stream).empty();
  }
  if (!contains(name, "]")) input_.fail("expected this name to end with ']'", name);
  const std::string words = lower_case(name);
  if (contains(words, "memset")) {
    event.kind = Event::Kind::fill;
    return true;
  }
  if (!contains(words, "memcpy")) return !contains(words, "unified");
  event.kind = contains(words, "unified") ? Event::Kind::migration : Event::Kind::copy;
  if (!set_ends(event, name, rows_.text(columns_.from), rows_.text(columns_.to))) {
    input_.fail("expected this copy's name to tell its direction", name);
  }
  return true;
}

std::int64_t ProfileTable::read_time(Rows::Column column) const {
  const std::optional<Real> unit = nanoseconds_in(units_[*column]);
  if (!unit)
    input_.fail("the header gives no unit for this time, as 'Start (ns)' does", rows_.text(column));
  const auto time = rows_.amount(column, "a time", *unit, latest_ns);
  if (!time) input_.fail("expected a time", rows_.text(column));
  return static_cast<std::int64_t>(*time);
}

void ProfileTable::read_times(Event& event) const {
  const std::string_view start = rows_.text(columns_.start);
  event.start = event.call_start = event.call_end = read_time(columns_.start);
  event.end =
      columns_.duration ? event.start + read_time(columns_.duration) : read_time(columns_.end);
  if (event.end < event.start) input_.fail("this ends before it starts", start);
}

Real ProfileTable::byte_unit(Rows::Column column, std::string_view unit) const {
  if (unit.empty()) return 1;
  const std::optional<Real> bytes = bytes_in(unit, is_nvprof_ ? 1024 : 1000);
  if (!bytes) {
    input_.fail(fmt::format("the header's unit for this, '{}', is unknown", shortened(unit)),
                rows_.text(column));
  }
  return *bytes;
}

void ProfileTable::read_size(Event& event) const {
  const Rows::Column column =
      rows_.text(columns_.bytes).empty() ? columns_.migrated : columns_.bytes;
  if (!column) return;
  const Real unit = byte_unit(column, units_[*column]);
  event.bytes = rows_.amount(column, "a size", unit, most_copied_bytes);
  if (event.bytes && unit == 1 &&
      rows_.number(column, "a size") != static_cast<Real>(*event.bytes)) {
    input_.fail(
        "this is not a whole number of bytes; give its unit in the header, as 'Bytes (MB)' does",
        rows_.text(column));
  }
  if (!event.bytes || is_nvprof_ || unit == 1) return;

  // Sizes are rounded to three decimals. The rate gives small ones back, but not large ones.
  const Real size = static_cast<Real>(*event.bytes);
  if (const std::optional<Real> rate = rows_.number(columns_.rate, "a rate")) {
    std::string_view rate_unit = units_[*columns_.rate];
    rate_unit = rate_unit.substr(0, rate_unit.find_first_of("/p"));
    const Real product = *rate * byte_unit(columns_.rate, rate_unit) *
                         static_cast<Real>(event.end - event.start) / 1e9L;
    if (std::abs(product - size) <= unit / 2000) {
      event.bytes = static_cast<std::uint64_t>(std::round(product));
    }
  }
}

}  // namespace uvasim::trace
