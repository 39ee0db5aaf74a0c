#include <deque>

#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/fields.hpp"
#include "sim/formats/trace/accesses/gpu_readers.hpp"
#include "sim/formats/trace/accesses/readers.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

constexpr std::string_view field_separator = " - ";

bool is_launch_line(std::string_view line) {
  return contains(line, "- LAUNCH -") ||
         (contains(line, "Kernel ") && contains(line, "- grid size "));
}
bool is_access_line(std::string_view line) {
  return contains(line, "CTA ") && contains(line, " - warp ");
}

/// What follows a label, up to the next field. A kernel's name may hold anything, so from the end.
std::optional<std::string_view> field_after(std::string_view line, std::string_view label) {
  const std::size_t at = line.rfind(label);
  if (at == std::string_view::npos) return std::nullopt;
  line.remove_prefix(at + label.size());
  return trimmed(take_until(line, field_separator));
}

class NvbitReader {
 public:
  NvbitReader(Input& input, SassReader& sass) : input_(input), sass_(sass) {}

  void read() {
    while (!is_past_limit_ && input_.next_line()) {
      const std::string_view line = trimmed(input_.line());
      if (is_access_line(line)) {
        read_access(line.substr(std::min(line.find("MEMTRACE: "), line.find("CTA "))));
      } else if (is_launch_line(line)) {
        read_launch(line);
      } else if (line.starts_with("CTA ") ||
                 (line.starts_with("MEMTRACE: CTX") && !contains(line, "Inspecting"))) {
        input_.fail("expected a launch, or an access with its 'CTA' and 'warp'");
      } else if (!line.empty()) {
        ++sass_.other_lines;
      }
    }
    while (!launches_.empty()) close_oldest();
    if (!has_accesses_ && sass_.reading.taken() > 0) {
      input_.fail_file("this trace has launches, but no accesses to replay");
    }
    sass_.reading.note(
        "NVBit records only memory instructions, and no masks or registers. Lanes with null "
        "addresses are taken as inactive, and generic addresses as global; a warp has up to four "
        "loads under way, and a store waits for them.");
  }

 private:
  struct Launch {
    std::optional<std::uint64_t> id;
    simt::Dim3 grid = largest_grid;
    std::unique_ptr<PhaseWriter> kernel;  // null unless it is selected
    bool is_past_limit = false;
  };

  void read_launch(std::string_view line) {
    const auto number = [&](std::string_view label, std::uint64_t most) {
      const auto field = field_after(line, label);
      return field ? std::optional(read_decimal(input_, *field, "a number", most)) : std::nullopt;
    };
    Phase shape{Phase::Kind::kernel};
    if (const auto block = field_after(line, "- block size ")) {
      shape.block_threads = read_block_threads(input_, *block);
    }
    shape.thread_registers = static_cast<std::uint32_t>(number("- nregs ", 4096).value_or(0));
    shape.shared_bytes = number("- shmem ", GiB).value_or(0);
    std::optional<std::string_view> name = field_after(line, "Kernel name ");
    if (!name) name = field_after(line, "Kernel ");

    Launch& launch =
        add_launch(number("- grid launch id ", ~std::uint64_t{0}), shape, name.value_or("kernel"));
    if (const auto grid = field_after(line, "- grid size "))
      launch.grid = read_triple(input_, *grid);
  }

  // The accesses of a kernel may still come after later launches.
  Launch& add_launch(std::optional<std::uint64_t> id, Phase shape, std::string_view name) {
    Launch& launch = launches_.emplace_back();
    launch.id = id;
    launch.is_past_limit = sass_.reading.is_full();
    shape.processor = sass_.writer.processors.chosen;
    if (!launch.is_past_limit && sass_.reading.take()) {
      launch.kernel = sass_.writer.open(shape, shortened(name, 200));
    }
    return launch;
  }

  Launch& launch_for(std::optional<std::uint64_t> id) {
    constexpr std::size_t most_side_by_side = 8;
    // Version 1.5.5 prints the number of the next launch on a launch's line.
    if (id && !id_offset_) {
      id_offset_ = !launches_.empty() && launches_.front().id == *id + 1 ? 1 : 0;
    }
    if (id) *id += *id_offset_;
    auto found = std::find_if(launches_.rbegin(), launches_.rend(),
                              [&](const Launch& each) { return !id || each.id == id; });
    if (found == launches_.rend()) return add_launch(id, {Phase::Kind::kernel}, "kernel");
    Launch& launch = *found;
    for (auto older = static_cast<std::size_t>(launches_.rend() - found); older > most_side_by_side;
         --older) {
      close_oldest();
    }
    return launch;
  }

  void close_oldest() {
    if (const auto& kernel = launches_.front().kernel) {
      kernel->close();
      if (kernel->phase.blocks == 0) ++sass_.empty_kernels;
    }
    launches_.pop_front();
  }

  void read_access(std::string_view line) {
    std::optional<std::uint64_t> id;
    simt::Dim3 place{0, 0, 0};
    std::uint64_t warp = 0;
    std::string_view opcode;
    while (!line.empty() && !has_hex_prefix(line)) {
      std::string_view value = take_until(line, field_separator);
      const std::string_view label = take_word(value);
      value = trimmed(value);
      if (label == "grid_launch_id") {
        id = read_decimal(input_, value, "a launch's number");
      } else if (label == "CTA") {
        place = read_triple(input_, value);
      } else if (label == "warp") {
        warp = read_decimal(input_, value, "a warp's number");
      } else if (value.empty() && opcode.empty() && !label.empty()) {
        opcode = label;
      } else if (label != "MEMTRACE:" && label != "SM_id" && label != "pc" && label != "Size") {
        input_.fail("NVBit's mem_trace writes no such field; this is from a changed tool", label);
      }
    }
    if (opcode.empty()) input_.fail("expected an opcode and 32 addresses", line);
    read_lanes(line);

    Launch& launch = launch_for(id);
    is_past_limit_ = launch.is_past_limit;
    if (!launch.kernel || !classify(opcode)) return;
    has_accesses_ = true;
    sass_.add(*launch.kernel, read_block_index(input_, place, launch.grid), warp, record_);
  }

  void read_lanes(std::string_view text) {
    record_.lanes = 0;
    std::size_t last_length = 0;
    for (unsigned lane = 0; lane < simt::warp_size; ++lane) {
      const std::string_view word = take_word(text);
      record_.addresses[lane] = read_hex(input_, word, "an address for each of 32 lanes");
      if (record_.addresses[lane] != 0) record_.lanes |= 1U << lane;
      if (text.empty() && input_.is_line_unended() && word.size() < last_length) {
        input_.fail("this address is shorter than the others", word);
      }
      last_length = word.size();
    }
    if (!trimmed(text).empty()) input_.fail("expected no more than 32 addresses", trimmed(text));
  }

  /// False for the shared side of LDGSTS, which has a line of its own.
  bool classify(std::string_view opcode) {
    record_.instruction =
        sass_.writer.instruction_for(opcode, [&] { return sass_.decode(opcode, true); });
    const Instruction& instruction = sass_.writer.script().instructions[record_.instruction];
    const std::uint64_t highest = *std::ranges::max_element(record_.addresses);
    if (instruction.copies_to_shared && highest < 16 * MiB) return false;
    record_.space = instruction.space.value_or(simt::Space::global);
    if (record_.space == simt::Space::shared) record_.lanes = simt::all_lanes;  // 0 is an offset
    record_.accessing = instruction.kind == Instruction::Kind::memory ? record_.lanes : 0;
    return true;
  }

  Input& input_;
  SassReader& sass_;
  std::deque<Launch> launches_;
  std::optional<std::uint64_t> id_offset_;
  bool has_accesses_ = false;
  bool is_past_limit_ = false;
  WarpRecord record_{};
};

}  // namespace

void read_nvbit(Input& input, SassReader& sass) { NvbitReader(input, sass).read(); }

bool is_nvbit_line(std::string_view line) { return is_launch_line(line) || is_access_line(line); }

}  // namespace uvasim::trace
