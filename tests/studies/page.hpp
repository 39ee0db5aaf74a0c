#pragma once

#include <catch2/catch.hpp>
#include <filesystem>
#include <string>
#include <vector>

#include "sim/host/process.hpp"

namespace uvasim::studies {

/// The body of a Markdown table.
struct Table {
  using Row = std::vector<std::string>;

  /// A cell, by the leading cells of its row (joined by spaces) and its column, counted from 0.
  const std::string& text(const std::string& label, std::size_t column) const;
  double number(const std::string& label, std::size_t column) const;

  std::vector<Row> rows;
};

std::vector<Table> tables_of(const std::string& page);

/// A line for each row that differs; numbers may do so by 3%.
std::vector<std::string> differences(const std::vector<Table>& written,
                                     const std::vector<Table>& measured);

inline const std::filesystem::path studies_folder = UVASIM_SOURCE_DIR "/workloads/studies";

/// Runs the script that prints a page with its tables measured afresh.
ProgramOutcome refresh(const std::filesystem::path& page);

/// The tables that a study's commands give now. Checks that its page says the same.
std::vector<Table> measure(const std::string& study);

inline Approx about(double value, double share = 0.05) { return Approx(value).epsilon(share); }

}  // namespace uvasim::studies
