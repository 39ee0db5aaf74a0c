#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "sim/formats/trace/input/csv.hpp"
#include "sim/formats/trace/profile/profile.hpp"

namespace uvasim::trace {

/// Nsight Systems and nvprof differ in their names and units.
struct ProfileColumns {
  explicit ProfileColumns(const Header& header)
      : start(header.find({"start", "starttime", "begin", "timestamp"})),
        duration(header.find({"duration", "dur"})),
        end(header.find({"end", "endtime"})),
        bytes(header.find({"bytes", "size"})),
        rate(header.find({"throughput", "thru"})),
        migrated(header.find({"unifiedmemory"})),
        from(header.find({"srcmemkd", "srcmemtype", "srcmemkind", "sourcememorykind"})),
        to(header.find({"dstmemkd", "dstmemtype", "dstmemkind", "destinationmemorykind"})),
        device(header.find({"device", "deviceid", "gpu"})),
        source_device(header.find({"srcdev"})),
        target_device(header.find({"dstdev"})),
        stream(header.find({"strm", "stream", "streamid"})),
        grid(header.find({"grdx", "gridx"})),
        name(header.find({"name", "kernelname", "kernel", "operation"})) {}

  bool is_trace() const { return start && (duration || end) && name && (stream || grid || bytes); }

  Rows::Column start, duration, end, bytes, rate, migrated, from, to, device, source_device,
      target_device, stream, grid, name;
};

/// The rows under the header that is the input's current line.
class ProfileTable {
 public:
  /// What all the tables of a file add to.
  struct Findings {
    KernelNames& kernel_names;
    std::map<std::string, std::uint32_t> devices;
    std::uint64_t idle_rows = 0;
    std::uint64_t strange_memories = 0;
  };

  ProfileTable(Input& input, Findings& findings);

  /// Whether the input's current line is a row, or part of one, rather than other output.
  bool split_row();
  /// Passes over what follows the current line, until this table's own rows come again.
  void start_summary();
  /// Nothing for a row that is not the GPU's work.
  std::optional<Event> read_row();

 private:
  bool is_cut_near_start() const;
  bool ends_within_quotes() const;
  bool classify(Event& event) const;
  std::int64_t read_time(Rows::Column column) const;
  void read_times(Event& event) const;
  Real byte_unit(Rows::Column column, std::string_view unit) const;
  void read_size(Event& event) const;

  Input& input_;
  Findings& findings_;
  Header header_;
  ProfileColumns columns_;
  Rows rows_;
  std::vector<std::string> units_;
  bool is_nvprof_ = false;
  std::optional<std::size_t> summary_cells_;  // while a summary interrupts the table
};

}  // namespace uvasim::trace
