#include "tests/studies/page.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <catch2/catch.hpp>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <sstream>
#include <stdexcept>

#include "sim/host/files.hpp"

namespace uvasim::studies {
namespace {

constexpr double tolerance = 0.03;

std::optional<double> number_in(const std::string& cell) {
  char* end = nullptr;
  const double number = std::strtod(cell.c_str(), &end);
  return !cell.empty() && *end == '\0' ? std::optional(number) : std::nullopt;
}

bool agree(const std::string& written, const std::string& measured) {
  const auto old_number = number_in(written);
  const auto new_number = number_in(measured);
  if (!old_number || !new_number) return written == measured;
  return std::abs(*old_number - *new_number) <= tolerance * std::abs(*new_number);
}

Table::Row cells_of(const std::string& line) {
  Table::Row cells;
  std::istringstream stream(line.substr(1));
  for (std::string cell; std::getline(stream >> std::ws, cell, '|');) {
    cells.push_back(cell.substr(0, cell.find_last_not_of(' ') + 1));
  }
  return cells;
}

}  // namespace

const std::string& Table::text(const std::string& label, std::size_t column) const {
  for (const Row& row : rows) {
    if (fmt::format("{} ", fmt::join(row, " ")).starts_with(label + " ")) return row.at(column);
  }
  throw std::out_of_range("no row starts with " + label);
}

double Table::number(const std::string& label, std::size_t column) const {
  return number_in(text(label, column)).value();
}

std::vector<Table> tables_of(const std::string& page) {
  std::vector<Table> tables;
  bool in_body = false;
  std::istringstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("|-")) {
      tables.emplace_back();
      in_body = true;
    } else if (in_body && line.starts_with("|")) {
      tables.back().rows.push_back(cells_of(line));
    } else {
      in_body = false;
    }
  }
  return tables;
}

std::vector<std::string> differences(const std::vector<Table>& written,
                                     const std::vector<Table>& measured) {
  std::vector<std::string> found;
  for (std::size_t table = 0; table < measured.size(); ++table) {
    for (std::size_t row = 0; row < measured[table].rows.size(); ++row) {
      const Table::Row& old_row = written.at(table).rows.at(row);
      const Table::Row& new_row = measured[table].rows[row];
      if (!std::equal(old_row.begin(), old_row.end(), new_row.begin(), new_row.end(), agree)) {
        found.push_back(
            fmt::format("{} is now {}", fmt::join(old_row, " | "), fmt::join(new_row, " | ")));
      }
    }
  }
  return found;
}

ProgramOutcome refresh(const std::filesystem::path& page) {
  const TemporaryFolder empty;
  return run_program(studies_folder / "refresh", {UVASIM_PROGRAM, page}, empty.path());
}

std::vector<Table> measure(const std::string& study) {
  const std::filesystem::path page = studies_folder / study / "README.md";
  const ProgramOutcome outcome = refresh(page);
  INFO(outcome.errors);
  REQUIRE(outcome.status == 0);

  std::vector<Table> measured = tables_of(outcome.output);
  for (const std::string& row : differences(tables_of(read_source(page, {})->text), measured)) {
    FAIL_CHECK(study << "'s page is stale, and tools/regenerate renews it: " << row);
  }
  return measured;
}

}  // namespace uvasim::studies
