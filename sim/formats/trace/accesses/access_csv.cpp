#include <fmt/format.h>

#include <bit>

#include "sim/base/lookup.hpp"
#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/access_row.hpp"
#include "sim/formats/trace/accesses/gpu_readers.hpp"
#include "sim/formats/trace/accesses/readers.hpp"

namespace uvasim::trace {
namespace {

void find_access_header(Input& input) {
  const std::string_view lead = version_line.substr(0, version_line.size() - 1);
  while (input.next_line()) {
    std::string_view line = input.line();
    if (is_access_heading(line)) return;
    take_until(line, lead);
    if (!line.empty() && line.substr(0, line.find_first_not_of("0123456789.")) != "1") {
      input.fail("only version 1 of uvasim's trace format is known", line);
    }
  }
  input.fail_file("expected a header with the columns 'op', 'address' and 'bytes'");
}

/// Gathers each stream's rows into phases.
class AccessCsvReader {
 public:
  AccessCsvReader(Input& input, ScriptWriter& writer, Reading& reading)
      : input_(input), writer_(writer), reading_(reading) {}

  void read() {
    find_access_header(input_);
    AccessRows rows(input_, writer_.processors);
    for (const AccessRow* row = nullptr; !reading_.is_full() && (row = rows.next()) != nullptr;) {
      if (row->op == AccessRow::Op::buffer || row->op == AccessRow::Op::input) {
        declare(*row);
      } else if (reading_.take()) {
        add(*row, rows);
      }
    }
    close_all();
    reading_.finish(input_, "row");
    if (has_footprints_) {
      reading_.note(
          "Its kernels are footprints, which know neither the order of the accesses nor the "
          "computing between them.");
    }
    if (has_accesses_ || !has_footprints_)
      reading_.note(
          "The trace has accesses alone, with no computation between them. A warp has up to four "
          "loads under way, and a store waits for them.");
    if (last_time_ > first_time_) writer_.script().recorded_ns = last_time_ - first_time_;
  }

 private:
  struct Stream {
    std::uint32_t number = 0;
    std::unique_ptr<PhaseWriter> open;
    std::uint64_t unplaced = 0;  // the open kernel's instructions that named no warp
  };

  Processors::Kind kind_of(Processors::Index processor) const {
    return writer_.processors.all[processor].kind;
  }

  void declare(const AccessRow& row) {
    const auto& all = writer_.processors.all;
    const bool is_device = std::ranges::any_of(all, [&](const auto& each) {
      return (each.name == row.memory && each.kind != Processors::Kind::cpu) ||
             (row.memory == std::string(pair_prefix) + each.name &&
              each.kind != Processors::Kind::fpga);
    });
    const std::initializer_list<std::string_view> kinds{"", "pageable", "pinned", "managed",
                                                        "mirrored"};
    if (!is_device && !is_among(row.memory, kinds) &&
        !is_among(row.memory, writer_.processors.memory_nodes)) {
      input_.fail(
          "expected pageable, pinned, managed, mirrored, or a device or memory node of the "
          "platform",
          row.memory);
    }
    if (!writer_.declare({.pages = PageRange::around(row.addresses.front(), row.bytes),
                          .name = shortened(row.name, 200),
                          .memory = std::string(row.memory),
                          .is_input = row.op == AccessRow::Op::input})) {
      input_.fail("this buffer shares a page with one in other memory");
    }
  }

  void add(const AccessRow& row, const AccessRows& rows) {
    constexpr std::uint64_t longest_ns = std::chrono::nanoseconds(30 * 24h).count();
    if (row.time_ns) {
      first_time_ = std::min(first_time_, *row.time_ns);
      last_time_ = std::max(last_time_, *row.time_ns);
      if (last_time_ - first_time_ > longest_ns) input_.fail("a trace may span 30 days");
    }
    if (row.op == AccessRow::Op::sync) {
      close_all();
      writer_.add({Phase::Kind::sync});
      return;
    }
    const auto next = static_cast<std::uint32_t>(streams_.size());
    Stream& stream = streams_.try_emplace(std::string(row.stream), Stream{next}).first->second;
    if (row.op == AccessRow::Op::ended) {
      close(stream);
      writer_.add({.kind = Phase::Kind::ended, .stream = stream.number});
      return;
    }
    if (row.op == AccessRow::Op::map || row.op == AccessRow::Op::unmap) {
      if (kind_of(row.processor) == Processors::Kind::cpu)
        input_.fail("expected the device that this is mapped for");
      close(stream);
      writer_.add({.kind = row.op == AccessRow::Op::map ? Phase::Kind::map : Phase::Kind::unmap,
                   .processor = row.processor,
                   .stream = stream.number,
                   .address = row.addresses.front(),
                   .bytes = row.bytes,
                   .direction = rows.direction()});
      return;
    }
    const bool is_gpu = kind_of(row.processor) == Processors::Kind::gpu;
    if (row.op > AccessRow::Op::atomic || !stream.open ||
        stream.open->phase.processor != row.processor) {
      close(stream);
      start(stream, row, is_gpu);
    }
    if (row.op == AccessRow::Op::touch) stream.open->phase.least_ns = rows.least_ns();
    if (row.op > AccessRow::Op::atomic) return;
    if (stream.open->phase.is_footprint) {
      const FootprintRow::Use use = rows.footprint_use();
      for (const std::uint64_t address : row.addresses)
        stream.open->add(FootprintRow{address, row.bytes, use});
      return;
    }
    has_accesses_ = has_accesses_ || is_gpu;
    is_gpu ? add_to_kernel(stream, row) : add_runs(*stream.open, row);
  }

  void start(Stream& stream, const AccessRow& row, bool is_gpu) {
    Phase phase{is_gpu ? Phase::Kind::kernel : Phase::Kind::accesses, row.processor, stream.number};
    if (row.op == AccessRow::Op::copy || row.op == AccessRow::Op::fill) {
      phase.kind = row.op == AccessRow::Op::copy ? Phase::Kind::copy : Phase::Kind::fill;
      phase.address = row.addresses.front();
      phase.source = row.source;
      phase.bytes = row.bytes;
      writer_.add(phase);
      return;
    }
    if (row.op == AccessRow::Op::kernel) {
      if (!is_gpu) input_.fail("only a GPU runs kernels");
      phase.block_threads = row.threads;
      phase.thread_registers = row.registers;
      phase.shared_bytes = row.bytes;
    }
    phase.is_footprint = row.op == AccessRow::Op::touch;
    has_footprints_ = has_footprints_ || phase.is_footprint;
    if (phase.is_footprint && kind_of(row.processor) == Processors::Kind::fpga)
      input_.fail("only a GPU or the CPU has footprints");
    stream.open = writer_.open(phase, row.name.empty() ? "kernel" : shortened(row.name, 200));
    stream.unplaced = 0;
  }

  // The CPU's accesses keep the thread, so it first issues what other streams begin meanwhile.
  void close(Stream& stream) {
    if (!stream.open) return;
    Phase& phase = stream.open->phase;
    if (kind_of(phase.processor) == Processors::Kind::cpu) phase.order = writer_.next_order();
    stream.open->close();
    stream.open.reset();
  }

  void close_all() {
    for (auto& entry : streams_) close(entry.second);
  }

  static void add_runs(PhaseWriter& phase, const AccessRow& row) {
    for (const std::uint64_t address : row.addresses) {
      AccessRun run{address, row.bytes, row.count, row.stride};
      if (row.op != AccessRow::Op::write) phase.add(run);
      run.is_write = true;
      if (row.op != AccessRow::Op::read) phase.add(run);
    }
  }

  /// Each access becomes as few aligned lanes as can be, and each 32 lanes an instruction.
  void add_to_kernel(Stream& stream, const AccessRow& row) {
    constexpr std::uint64_t most_lanes = 1U << 24;
    std::uint64_t bits = row.bytes | (row.count > 1 ? row.stride : 0) | 16;
    for (const std::uint64_t address : row.addresses) bits |= address;
    const std::uint64_t lane_bytes = std::uint64_t{1} << std::countr_zero(bits);
    if (row.bytes / lane_bytes > most_lanes / row.count / row.addresses.size()) {
      input_.fail(fmt::format("a GPU's row may make up to {} lanes' accesses", most_lanes));
    }
    const std::array key{static_cast<char>(row.op), static_cast<char>(lane_bytes)};
    WarpRecord record{writer_.instruction_for({key.data(), key.size()}, [&] {
      Instruction instruction{.kind = Instruction::Kind::memory,
                              .op = {simt::OpClass::event},
                              .access = static_cast<simt::AccessKind>(row.op)};
      instruction.set_lane_bytes(lane_bytes);
      return instruction;
    })};
    for (const std::uint64_t address : row.addresses) {
      for (std::uint64_t each = 0; each < row.count; ++each) {
        for (std::uint64_t offset = 0; offset < row.bytes; offset += lane_bytes) {
          record.addresses.at(std::countr_one(record.lanes)) = address + each * row.stride + offset;
          record.lanes = record.lanes << 1 | 1;
          if (record.lanes == simt::all_lanes) issue(stream, row, record);
        }
      }
    }
    if (record.lanes != 0) issue(stream, row, record);
  }

  /// Without a block or a warp, instructions are dealt out as in a kernel with a thread for each.
  static void issue(Stream& stream, const AccessRow& row, WarpRecord& record) {
    constexpr std::uint64_t dealt_warps = 16384;
    constexpr std::uint64_t block_warps = 8;
    record.accessing = record.lanes;
    if (row.block || row.warp) {
      stream.open->add(row.block.value_or(0), row.warp.value_or(0), record);
    } else {
      const std::uint64_t warp = stream.unplaced++ % dealt_warps;
      stream.open->add(warp / block_warps, warp % block_warps, record);
    }
    record.lanes = 0;
  }

  Input& input_;
  ScriptWriter& writer_;
  Reading& reading_;
  std::map<std::string, Stream> streams_;
  std::uint64_t first_time_ = ~std::uint64_t{0};
  std::uint64_t last_time_ = 0;
  bool has_accesses_ = false;  // of a GPU
  bool has_footprints_ = false;
};

static_assert(static_cast<int>(AccessRow::Op::atomic) ==
              static_cast<int>(simt::AccessKind::atomic));

}  // namespace

void read_access_csv(Input& input, ScriptWriter& writer, Reading& reading) {
  AccessCsvReader(input, writer, reading).read();
}

}  // namespace uvasim::trace
