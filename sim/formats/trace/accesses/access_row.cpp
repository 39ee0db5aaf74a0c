#include "sim/formats/trace/accesses/access_row.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "sim/base/lookup.hpp"
#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/fields.hpp"
#include "sim/formats/trace/accesses/readers.hpp"

namespace uvasim::trace {
namespace {

using RowOp = AccessRow::Op;

// Each op's name comes first, and then what other tools call it.
constexpr std::array<std::string_view, 13> op_names{"read r load ld l",
                                                    "write w store st s",
                                                    "atomic modify m",
                                                    "kernel launch",
                                                    "touch",
                                                    "copy memcpy",
                                                    "fill memset",
                                                    "map",
                                                    "unmap",
                                                    "buffer",
                                                    "input",
                                                    "ended",
                                                    "sync"};

Rows::Column op_column(const Header& header) {
  return header.find({"op", "operation", "access", "type", "kind", "rw"});
}
Rows::Column address_column(const Header& header) {
  return header.find({"address", "addresses", "addr"});
}

/// Not a spreadsheet's "#VALUE!", "#NAME?", "#N/A" or "####".
bool is_comment(std::string_view cell) {
  return cell.starts_with('#') && !cell.starts_with("###") && cell != "#N/A" &&
         (contains(cell, " ") || (!cell.ends_with('!') && !cell.ends_with('?')));
}

/// As "1 048 576".
bool could_be_one_address(std::string_view list) {
  if (!contains(list, " ") || list.find_first_not_of("0123456789 ") != list.npos) return false;
  if (take_word(list).size() > 3) return false;
  while (!list.empty()) {
    if (take_word(list).size() != 3) return false;
  }
  return true;
}

}  // namespace

bool is_access_heading(std::string_view line) {
  if (!contains(lower_case(line.substr(0, KiB)), "addr")) return false;
  const Header header(line);
  return op_column(header) && address_column(header);
}

AccessRows::AccessRows(Input& input, const Processors& processors)
    : input_(input),
      processors_(processors),
      heading_(input.line()),
      header_(heading_),
      time_(header_.find({"time", "timestamp"})),
      stream_(header_.find({"stream"})),
      device_(header_.find({"device", "dev", "node"})),
      op_(op_column(header_)),
      address_(address_column(header_)),
      bytes_(header_.find({"bytes", "size", "length"})),
      count_(header_.find({"count"})),
      stride_(header_.find({"stride"})),
      source_(header_.find({"source"})),
      block_(header_.find({"block"})),
      warp_(header_.find({"warp"})),
      threads_(header_.find({"threads"})),
      registers_(header_.find({"registers"})),
      memory_(header_.find({"memory"})),
      name_(header_.find({"name"})),
      rows_(input, header_.delimiter()) {
  const auto refuse = [&](const char* why) { input.fail_at(input.line_number(), 1, why); };
  if (!bytes_) refuse("expected a column 'bytes'");
  check_unused_columns();
  if (!header_.unit(*bytes_).empty()) {
    const std::optional<Real> unit = bytes_in(header_.unit(*bytes_), KiB);
    if (!unit) refuse("the column of bytes has an unknown unit");
    byte_unit_ = unit.value_or(1);
  }
  if (stride_ && !header_.unit(*stride_).empty() && bytes_in(header_.unit(*stride_), KiB) != 1) {
    refuse("the column of strides must be in bytes");
  }
  if (!time_) return;
  const std::optional<Real> unit = nanoseconds_in(header_.unit(*time_));
  if (!unit) refuse("the column of times needs a unit, as in 'time_ns'");
  time_unit_ = unit.value_or(1);
}

// Other columns are the user's own, but one that was meant for us must not be passed over.
void AccessRows::check_unused_columns() const {
  std::vector<std::string> absent;
  std::set<std::size_t> used{*op_, *address_, *bytes_};
  for (const std::string_view name : {"stream", "device", "count", "stride", "source", "block",
                                      "warp", "threads", "registers", "memory"}) {
    const Rows::Column column = name == "device" ? device_ : header_.find({name});
    if (column) {
      used.insert(*column);
    } else {
      absent.emplace_back(name);
    }
  }
  for (std::size_t column = 0; column < header_.size(); ++column) {
    if (used.contains(column) || column == time_ || column == name_) continue;
    const std::string& name = header_.name(column);
    if (used.contains(*header_.find({name}))) {
      input_.fail_at(input_.line_number(), 1, fmt::format("there are two columns '{}'", name));
    }
    if (const std::string* meant = nearest_word(name, absent)) {
      input_.fail_at(input_.line_number(), 1,
                     fmt::format("the column '{}' is unknown; did you mean '{}'? If not, give it "
                                 "a name that is less alike",
                                 name, *meant));
    }
  }
}

const AccessRow* AccessRows::next() {
  while (input_.next_line()) {
    const std::string_view line = trimmed(input_.line());
    rows_.split();
    if (rows_.filled() == 0 || is_comment(rows_.text(0)) || line == trimmed(heading_)) continue;
    if (rows_.filled() > header_.size()) {
      input_.fail(
          fmt::format("this row has {} cells, and the header {}", rows_.filled(), header_.size()));
    }
    read_cells();
    if (input_.is_line_unended() && rows_.size() < header_.size() && row_.op < RowOp::ended) {
      input_.fail("this row has fewer cells than the header");
    }
    return &row_;
  }
  return nullptr;
}

void AccessRows::read_cells() {
  constexpr std::uint64_t any = std::uint64_t{1} << 62;
  row_.op = read_op();
  row_.processor = read_processor();
  row_.stream = rows_.text(stream_);
  row_.name = rows_.text(name_);
  row_.memory = rows_.text(memory_);
  row_.time_ns = rows_.amount(time_, "a time", time_unit_, any);
  row_.addresses.clear();
  if (could_be_one_address(rows_.text(address_))) {
    input_.fail("this could be one address or several; write it in hex with 0x",
                rows_.text(address_));
  }
  for (std::string_view list = rows_.text(address_); !list.empty();) {
    row_.addresses.push_back(read_address(take_word(list)));
  }
  row_.bytes = (byte_unit_ == 1 ? whole(bytes_, "a number of bytes", any)
                                : rows_.amount(bytes_, "a size", byte_unit_, any))
                   .value_or(0);
  row_.count = whole(count_, "a count", std::uint64_t{1} << 32).value_or(1);
  row_.stride = whole(stride_, "a stride", any).value_or(row_.bytes);
  row_.block = whole(block_, "a block's number", any);
  row_.warp = whole(warp_, "a warp's number", 31);
  row_.threads = static_cast<std::uint32_t>(
      whole(threads_, "a block's threads", simt::max_block_threads).value_or(0));
  row_.registers = static_cast<std::uint32_t>(whole(registers_, "registers", 4096).value_or(0));
  if (row_.op == RowOp::copy) row_.source = read_address(rows_.text(source_));
  if (row_.op != RowOp::kernel && row_.op != RowOp::touch && row_.op < RowOp::ended)
    require_operands();
}

FootprintRow::Use AccessRows::footprint_use() const {
  FootprintRow::Use use{static_cast<simt::AccessKind>(row_.op)};
  const Rows::Column pattern = header_.find({"pattern"});
  const std::string order = lower_case(rows_.text(pattern));
  use.is_random = order == "random";
  if (!use.is_random && !order.empty() && order != "sequential")
    input_.fail("expected sequential or random", rows_.text(pattern));
  const Rows::Column share = header_.find({"share"});
  use.share = static_cast<double>(rows_.number(share, "a share").value_or(1));
  if (use.share <= 0 || use.share > 1)
    input_.fail("expected a share above 0, and at most 1", rows_.text(share));
  const Rows::Column fetches = header_.find({"fetches"});
  use.fetches = static_cast<double>(rows_.number(fetches, "a number of fetches").value_or(1));
  if (use.fetches < 1 || use.fetches > FootprintRow::most_fetches)
    input_.fail("expected from 1 to 1e12 fetches of each line", rows_.text(fetches));
  if (FootprintRow::is_too_much(row_.bytes, use.fetches))
    input_.fail("this makes more requests than can be counted");
  const Rows::Column request = header_.find({"request"});
  use.request_bytes =
      static_cast<std::uint32_t>(whole(request, "a request's bytes", 128).value_or(128));
  if (use.request_bytes == 0) input_.fail("expected 1 or more bytes", rows_.text(request));
  if (row_.count > 1) input_.fail("a footprint's row has no count", rows_.text(count_));
  return use;
}

std::uint64_t AccessRows::least_ns() const {
  const Rows::Column duration = header_.find({"duration"});
  if (!duration || rows_.text(duration).empty()) return 0;
  const std::optional<Real> unit = nanoseconds_in(header_.unit(*duration));
  if (!unit) input_.fail("the column of durations needs a unit, as in 'duration_ns'");
  return rows_
      .amount(duration, "a duration", unit.value_or(1), std::chrono::nanoseconds(30 * 24h).count())
      .value_or(0);
}

std::optional<DmaDirection> AccessRows::direction() const {
  const std::string_view cell = rows_.text(header_.find({"direction"}));
  if (cell.empty()) return std::nullopt;
  const auto* name = std::ranges::find(dma_direction_names, lower_case(cell));
  if (name == dma_direction_names.end())
    input_.fail("expected to_device, from_device or both", cell);
  return static_cast<DmaDirection>(name - dma_direction_names.begin());
}

void AccessRows::require_operands() const {
  if (row_.addresses.empty()) input_.fail("expected an address", rows_.text(address_));
  if (row_.bytes == 0) input_.fail("expected 1 or more bytes", rows_.text(bytes_));
  if (row_.count == 0) input_.fail("expected a count of 1 or more", rows_.text(count_));
  if (row_.op > RowOp::atomic && (row_.addresses.size() > 1 || row_.count > 1)) {
    input_.fail("only reads, writes and atomics may have a count or several addresses");
  }
  std::uint64_t span = 0;
  if (__builtin_mul_overflow(row_.count - 1, row_.stride, &span) ||
      __builtin_add_overflow(span, row_.bytes, &span)) {
    input_.fail("these accesses run past the last address");
  }
  for (const std::uint64_t address : row_.addresses) require_addressable(input_, address, span);
  if (row_.op == RowOp::copy) require_addressable(input_, row_.source, span);
}

AccessRow::Op AccessRows::read_op() const {
  const std::string word = lower_case(rows_.text(op_));
  for (std::size_t op = 0; op < op_names.size(); ++op) {
    for (std::string_view names = op_names[op]; !names.empty();) {
      if (take_word(names) == word) return static_cast<RowOp>(op);
    }
  }
  input_.fail(fmt::format("expected read, write, atomic, kernel, touch, copy, fill, map, unmap, "
                          "buffer, input, ended or sync, "
                          "but found '{}'",
                          shortened(word)),
              rows_.text(op_));
}

Processors::Index AccessRows::read_processor() const {
  const std::string_view cell = rows_.text(device_);
  if (cell.empty()) return processors_.chosen;
  const auto& all = processors_.all;
  for (const std::string& name : {std::string(cell), lower_case(cell)}) {
    for (Processors::Index index = 0; index < all.size(); ++index) {
      if (all[index].name == name) return index;
    }
  }
  input_.fail(fmt::format("the platform has no '{}', only {}", shortened(cell),
                          fmt::join(names_of(all), ", ")),
              cell);
}

std::uint64_t AccessRows::read_address(std::string_view word) const {
  if (has_hex_prefix(word)) return read_hex(input_, word, "an address");
  const bool is_rounded = contains(word, "E+") || contains(word, "e+");
  return read_decimal(input_, word,
                      is_rounded ? "an address with all its digits, which a spreadsheet keeps "
                                   "if it is in hex with 0x"
                                 : "an address, in decimal or with 0x");
}

std::optional<std::uint64_t> AccessRows::whole(Rows::Column column, std::string_view what,
                                               std::uint64_t most) const {
  const std::string_view cell = rows_.text(column);
  if (cell.empty()) return std::nullopt;
  const Real value = has_hex_prefix(cell)
                         ? static_cast<Real>(read_hex(input_, cell, what))
                         : rows_.number(column, what, Rows::Numbers::whole).value_or(0);
  if (value != std::floor(value) || value > static_cast<Real>(most)) {
    input_.fail(fmt::format("expected {}, a whole number up to {}, but found '{}'", what, most,
                            shortened(cell)),
                cell);
  }
  return static_cast<std::uint64_t>(value);
}

}  // namespace uvasim::trace
