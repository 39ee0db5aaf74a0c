#include <fmt/format.h>

#include <set>

#include "sim/base/units.hpp"
#include "sim/formats/trace/accesses/fields.hpp"
#include "sim/formats/trace/accesses/gpu_readers.hpp"
#include "sim/formats/trace/input/text.hpp"

namespace uvasim::trace {
namespace {

/// How many numbers come before the PC. No header says so for every version and option.
std::size_t words_before_pc(std::string_view line) {
  constexpr std::size_t most = 16;
  std::string_view before = take_word(line);
  for (std::size_t count = 0; count < most; ++count) {
    const std::string_view word = take_word(line);
    if (word.size() == 8 && before.size() >= 4 && to_hex(word)) return count;
    before = word;
  }
  return 0;
}

/// One kernel's file: grouped by block and warp, or raw.
class AccelSimKernel {
 public:
  AccelSimKernel(Input& input, SassReader& sass) : input_(input), sass_(sass) {}

  bool read() {
    while (input_.next_line()) read_line(trimmed(input_.line()));
    if (is_in_block_) {
      input_.fail_at(input_.line_number(), 1,
                     "the file ends within a block, before its #END_TB: it was cut");
    }
    if (!kernel_) open_kernel();
    kernel_->close();
    const std::uint64_t blocks = kernel_->phase.blocks;
    if (blocks > 0 && blocks < grid_->volume()) ++sass_.partial_kernels;
    return blocks > 0;
  }

 private:
  void read_line(std::string_view line) {
    if (line.empty()) return;
    if (line == "#BEGIN_TB" || line == "#END_TB") {
      mark_block(line == "#BEGIN_TB");
    } else if (line.front() == '#') {
      if (input_.is_line_unended() && kernel_) input_.fail("expected #BEGIN_TB or #END_TB");
    } else if (line.front() == '-' && contains(line, "=")) {
      if (kernel_) input_.fail("a second kernel starts here; each needs a file of its own");
      read_header(line.substr(1));
    } else if (is_in_block_ && contains(line, "=")) {
      read_group_line(line);
    } else if (!kernel_ && (!grid_ || !is_digit(line.front()))) {
      ++sass_.other_lines;
    } else {
      read_instruction(line);
    }
  }

  void read_header(std::string_view line) {
    const std::string_view key = trimmed(take_until(line, "="));
    const std::string_view value = trimmed(line);
    if (key == "kernel name") name_ = shortened(value, 200);
    if (key == "grid dim") grid_ = read_triple(input_, value);
    if (key == "block dim") shape_.block_threads = read_block_threads(input_, value);
    if (key == "shmem") shape_.shared_bytes = read_decimal(input_, value, "a size", GiB);
    if (key == "nregs") {
      shape_.thread_registers =
          static_cast<std::uint32_t>(read_decimal(input_, value, "a number of registers", 4096));
    }
    if (key == "shmem base_addr") windows_.shared = read_hex(input_, value, "an address");
    if (key == "local mem base_addr") windows_.local = read_hex(input_, value, "an address");
  }

  void open_kernel() {
    if (!grid_ || shape_.block_threads == 0) {
      input_.fail_at(input_.line_number(), 1,
                     "expected the header's '-grid dim' and '-block dim' by this line");
    }
    shape_.processor = sass_.writer.processors.chosen;
    kernel_ = sass_.writer.open(shape_, name_);
  }

  void mark_block(bool begins) {
    if (!kernel_) open_kernel();
    if (begins == is_in_block_) input_.fail(begins ? "expected #END_TB" : "expected #BEGIN_TB");
    end_warp();
    is_in_block_ = begins;
    is_grouped_ = true;
    block_.reset();
  }

  void end_warp() {
    if (left_in_warp_ > 0) {
      input_.fail(fmt::format("the warp before this lacks {} of those that its 'insts' counts",
                              count_of(left_in_warp_, "instruction")));
    }
    warp_.reset();
  }

  void read_group_line(std::string_view line) {
    const std::string_view key = trimmed(take_until(line, "="));
    const std::string_view value = trimmed(line);
    if (key == "thread block") {
      end_warp();
      block_ = read_block_index(input_, read_triple(input_, value), *grid_);
    } else if (key == "warp") {
      end_warp();
      warp_ = read_warp(value);
    } else if (key == "insts") {
      left_in_warp_ = read_decimal(input_, value, "a number of instructions");
    } else if (!key.starts_with("cluster")) {
      input_.fail("expected 'thread block', 'warp' or 'insts'");
    }
  }

  std::uint64_t read_warp(std::string_view word) const {
    return read_decimal(input_, word, "a warp of the block",
                        ceil_div(shape_.block_threads, simt::warp_size) - 1);
  }

  void read_instruction(std::string_view line) {
    constexpr std::size_t place_words = 4;
    if (!kernel_) open_kernel();
    if (!prefix_words_) prefix_words_ = words_before_pc(line);
    std::size_t unread = *prefix_words_;
    if (is_grouped_) {
      if (!block_ || !warp_) input_.fail("expected 'thread block' and 'warp' before this");
      if (left_in_warp_-- == 0) input_.fail("this warp has more instructions than 'insts' says");
    } else {
      if (unread < place_words)
        input_.fail("expected #BEGIN_TB, or a block and warp before the PC");
      read_place(line);
      unread -= place_words;
    }
    for (; unread > 0; --unread) take_word(line);
    read_accelsim_instruction(input_, line, windows_, sass_, record_);
    if (input_.is_line_unended() && record_.accessing != 0) {
      input_.fail("expected a line break after these addresses");
    }
    if (is_grouped_ || !is_shared_side()) sass_.add(*kernel_, *block_, *warp_, record_);
  }

  void read_place(std::string_view& line) {
    const auto coordinate = [&] {
      return static_cast<std::uint32_t>(
          read_decimal(input_, take_word(line), "a block's index", largest_grid.x));
    };
    block_ = read_block_index(input_, {coordinate(), coordinate(), coordinate()}, *grid_);
    warp_ = read_warp(take_word(line));
  }

  /// A raw trace has LDGSTS twice: first for shared memory, then for global.
  bool is_shared_side() {
    if (!sass_.writer.script().instructions[record_.instruction].copies_to_shared) return false;
    const auto [entry, is_first] = amid_copy_.emplace(*block_, *warp_);
    if (!is_first) amid_copy_.erase(entry);
    return is_first;
  }

  Input& input_;
  SassReader& sass_;
  std::string name_ = "kernel";
  Phase shape_{.kind = Phase::Kind::kernel, .has_registers = true};
  std::optional<simt::Dim3> grid_;
  MemoryWindows windows_;

  std::unique_ptr<PhaseWriter> kernel_;
  std::optional<std::size_t> prefix_words_;
  bool is_grouped_ = false;
  bool is_in_block_ = false;
  std::optional<std::uint64_t> block_;
  std::optional<std::uint64_t> warp_;
  std::uint64_t left_in_warp_ = 0;
  std::set<std::pair<std::uint64_t, std::uint64_t>> amid_copy_;
  WarpRecord record_{};
};

}  // namespace

bool read_accelsim_kernel(Input& input, SassReader& sass) {
  return AccelSimKernel(input, sass).read();
}

}  // namespace uvasim::trace
