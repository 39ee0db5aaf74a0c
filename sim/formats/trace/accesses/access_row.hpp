#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "sim/base/dma_direction.hpp"
#include "sim/formats/trace/accesses/script.hpp"
#include "sim/formats/trace/input/csv.hpp"

namespace uvasim::trace {

/// A row of uvasim's own CSV. Its text lasts as long as the input's line.
struct AccessRow {
  enum class Op : std::uint8_t {
    read,
    write,
    atomic,
    kernel,
    touch,
    copy,
    fill,
    map,
    unmap,
    buffer,
    input,
    ended,
    sync
  };

  Op op = Op::sync;
  Processors::Index processor = 0;
  std::string_view stream;
  std::string_view name;
  std::string_view memory;
  std::optional<std::uint64_t> time_ns;
  std::vector<std::uint64_t> addresses;
  std::uint64_t source = 0;
  std::uint64_t bytes = 0;
  std::uint64_t count = 1;
  std::uint64_t stride = 0;
  std::optional<std::uint64_t> block;
  std::optional<std::uint64_t> warp;
  std::uint32_t threads = 0;
  std::uint32_t registers = 0;
};

/// Checks the rows under the header that is the input's current line.
class AccessRows {
 public:
  AccessRows(Input& input, const Processors& processors);

  /// Null at the end.
  const AccessRow* next();
  // These cells of the latest row are read only for a footprint, and are otherwise the user's own.
  FootprintRow::Use footprint_use() const;
  std::uint64_t least_ns() const;
  /// And this one only for a mapping.
  std::optional<DmaDirection> direction() const;

 private:
  void check_unused_columns() const;
  void read_cells();
  AccessRow::Op read_op() const;
  Processors::Index read_processor() const;
  std::uint64_t read_address(std::string_view word) const;
  std::optional<std::uint64_t> whole(Rows::Column column, std::string_view what,
                                     std::uint64_t most) const;
  void require_operands() const;

  Input& input_;
  const Processors& processors_;
  std::string heading_;
  Header header_;
  Rows::Column time_, stream_, device_, op_, address_, bytes_, count_, stride_, source_, block_,
      warp_, threads_, registers_, memory_, name_;
  Real time_unit_ = 1;
  Real byte_unit_ = 1;
  Rows rows_;
  AccessRow row_;
};

}  // namespace uvasim::trace
