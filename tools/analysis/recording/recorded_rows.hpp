#pragma once

#include <cstdint>
#include <iosfwd>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <deque>
#include "models/driver/driver.hpp"
#include "sim/formats/scenario/scenario.hpp"
#include "sim/formats/trace/accesses/footprint_row.hpp"
#include "sim/formats/trace/accesses/ranges.hpp"
#include "sim/formats/trace/input/spool.hpp"

namespace uvasim::frontend {

/// A row of uvasim's own CSV. What is zero or missing is left empty.
struct RecordedRow {
  std::size_t stream = 0;
  driver::Side device;
  std::string_view op;
  std::vector<std::uint64_t> addresses;
  std::uint64_t bytes = 0;
  std::uint64_t count = 0;
  std::optional<std::uint64_t> stride;
  std::optional<std::uint64_t> block;
  std::optional<std::uint64_t> warp;
  std::optional<std::uint64_t> source;
  std::uint64_t threads = 0;
  std::uint64_t registers = 0;
  std::string memory;
  std::string name;
  std::optional<trace::FootprintRow::Use> use;
  std::uint64_t duration_ns = 0;
  std::string_view direction;
};

/// The rows so far, and the one address space that they use: the halves of a mirrored buffer have
/// the same addresses there, and no two buffers do.
class RecordedRows {
 public:
  RecordedRows(const driver::ObservedRun& run, bool has_footprints);

  void add(const RecordedRow& row);
  /// Keeps a place for rows that are known only later.
  std::size_t keep_place(std::size_t stream);
  void fill(std::size_t place, const std::vector<RecordedRow>& rows);
  void end_work_in(std::size_t stream);
  void write(std::ostream& out) const;

  void note_allocation(Pasid process, const driver::AllocationPtr& allocation);
  void note_free(Pasid process, const driver::AllocationPtr& allocation);
  /// Its contents are wanted, so unless a row has used it they were there from the start.
  void note_input(const driver::Place& place);
  /// It is an end of a copy.
  void note_copied(const driver::Place& place);
  /// These two add a buffer's row when it is first used.
  std::uint64_t address_of(const driver::Place& place);
  std::uint64_t address_of(Pasid process, driver::Pointer pointer);

 private:
  struct Buffer {
    std::uint64_t address = 0;
    std::optional<RecordedRow> declaration;  // until it has been added
  };
  std::string text_of(const RecordedRow& row, Time time) const;
  std::string memory_of(const driver::Allocation& allocation) const;

  const scenario::Scenario& scenario_;
  driver::Driver& driver_;
  bool is_timed_;
  bool has_footprints_;
  trace::Spool text_;
  /// A place that is kept, and the rows that have come since.
  struct Kept {
    Time time;
    std::optional<std::string> own;
    std::string later;
  };
  std::deque<Kept> kept_;
  std::size_t first_kept_ = 0;
  std::map<driver::AllocationPtr, std::shared_ptr<Buffer>> buffers_;
  std::map<std::pair<Pasid, std::string>, driver::AllocationPtr> on_host_;  // by name
  std::map<std::string_view, scenario::Memory> declared_;  // those that are not simply placed
  std::set<std::string_view> filled_;
  std::set<std::size_t> unended_;  // streams
  trace::Pages taken_;
  std::uint64_t next_spare_ = std::uint64_t{1} << 56;
};

}  // namespace uvasim::frontend
