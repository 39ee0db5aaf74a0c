#include "sim/ptx/matrix/warpgroup_product.hpp"

#include <algorithm>

#include "sim/ptx/instructions/float_rules.hpp"
#include "sim/ptx/instructions/own_memory.hpp"
#include "sim/ptx/instructions/selectors.hpp"
#include "sim/ptx/matrix/shared_matrix.hpp"
#include "sim/ptx/matrix/tensor_sums.hpp"
#include "sim/ptx/packed/narrow_floats.hpp"
#include "sim/ptx/simt/signal.hpp"

namespace uvasim::ptx::warpgroup {
namespace {

constexpr unsigned rows = 16;
constexpr unsigned line_bytes = 32;  // of a dense row of A or column of B
constexpr unsigned piece_bytes = 16;
constexpr unsigned most_columns = 256;
constexpr unsigned most_terms = 64;

/// One warp's part of one instruction.
class Product {
 public:
  Product(const Instruction& instruction, const Context& context)
      : instruction_(instruction),
        context_(context),
        mode_(instruction.mode),
        columns_(mode_.shape.n),
        terms_(mode_.shape.k) {}

  void run(LaneMask lanes) {
    gather_left();
    gather(SharedMatrix(uniform(right)), 0, columns_, has(is_sparse) ? 2 * line_bytes : line_bytes,
           has(transposes_right), right_bytes_.data());
    if (mode_.source_type == Type::b1)
      return add_integers(lanes, [this](unsigned column) { return count_bits(column); });
    decode_left();
    const std::span<float> values = std::span(right_).first(std::size_t{columns_} * terms_);
    decode(right_bytes_.data(), mode_.third_type, values);
    const Factors factors =
        has(transposes_right) ? Factors{values, columns_, 1} : Factors{values, 1, terms_};
    if (mode_.type == Type::s32)
      return add_integers(lanes,
                          [&](unsigned column) { return multiply_exactly(factors, column); });
    read_sums();
    const bool is_narrow = bits_of(mode_.source_type) == 8;
    add_products(std::span(left_).first(terms_), factors, std::span(sums_).first(columns_),
                 {terms_, is_narrow ? 13 : 25, is_narrow ? 13 : 23, mode_.source_type,
                  mode_.third_type, mode_.type, mode_.type == Type::f16});
    write_sums(lanes);
  }

  /// The unit takes eight columns in a step, and a step's worth of shared memory is 512 bytes.
  u32 steps() const {
    const unsigned bytes = columns_ * line_bytes * (has(is_sparse) ? 2 : 1) +
                           (has(left_in_registers) ? 0 : 4 * rows * line_bytes);
    return std::max(columns_ / 8, bytes / 512);
  }

 private:
  bool has(Flag flag) const { return (instruction_.offset & flag) != 0; }
  Location source(std::size_t index) const { return instruction_.lists->sources[index]; }
  u64 uniform(Source index) const { return read_lane(context_, source(index), 0); }

  /// Line by line, or term by term if it is transposed.
  void gather(const SharedMatrix& matrix, unsigned first_line, unsigned lines, unsigned bytes,
              bool is_transposed, std::byte* to) const {
    const std::span<const std::byte> shared = context_.memory->shared;
    const unsigned runs = is_transposed ? bytes / 2 : lines;
    const unsigned length = is_transposed ? 2 * lines : bytes;
    PerLane<u32> offsets{};
    unsigned taken = 0;
    const auto show = [&] {
      if (context_.observer == nullptr || taken == 0) return;
      context_.observer->on_untimed_access({instruction_.index, offsets,
                                            simt::all_lanes >> (warp_size - taken), piece_bytes,
                                            false, false, 0});
    };
    for (unsigned run = 0; run < runs; ++run) {
      for (unsigned at = 0; at < length; at += piece_bytes, to += piece_bytes) {
        const u32 offset = is_transposed ? matrix.across(run, 2 * first_line + at)
                                         : matrix.along(first_line + run, at);
        if (offset + piece_bytes > shared.size())
          fail_access(instruction_, 0, StateSpace::shared, offset, shared.size());
        std::memcpy(to, &shared[offset], piece_bytes);
        offsets[taken++] = offset;
        if (taken < warp_size) continue;
        show();
        taken = 0;
      }
    }
    show();
  }

  void gather_left() {
    if (!has(left_in_registers))
      return gather(SharedMatrix(uniform(left)), context_.warp % 4 * rows, rows, line_bytes,
                    has(transposes_left), left_bytes_.data());
    for (unsigned reg = 0; reg < 4; ++reg) {
      const std::byte* const words = context_.address_of(source(left + reg));
      for (std::size_t row = 0; row < 8; ++row)
        std::memcpy(&left_bytes_[(row + reg % 2 * std::size_t{8}) * line_bytes +
                                 reg / 2 * std::size_t{piece_bytes}],
                    words + row * piece_bytes, piece_bytes);
    }
  }

  static void decode(const std::byte* __restrict bytes, Type type, std::span<float> values) {
    const auto each = [&]<class Word>(Word /*size*/, auto value_of) {
      float* __restrict const to = values.data();
      for (std::size_t index = 0; index < values.size(); ++index)
        to[index] = value_of(load<Word>(bytes, index));
    };
    switch (type) {
      case Type::f16: return each(u16{}, [](u32 bits) { return decode_float(Type::f16, bits); });
      case Type::bf16: return each(u16{}, [](u32 bits) { return decode_float(Type::bf16, bits); });
      case Type::e4m3: return each(u8{}, [](u32 bits) { return decode_float(Type::e4m3, bits); });
      case Type::e5m2: return each(u8{}, [](u32 bits) { return decode_float(Type::e5m2, bits); });
      case Type::tf32: return each(u32{}, [](u32 bits) { return decode_float(Type::tf32, bits); });
      case Type::s8: return each(s8{}, [](s32 value) { return static_cast<float>(value); });
      default: return each(u8{}, [](s32 value) { return static_cast<float>(value); });
    }
  }

  /// Which of B's terms an element of a sparse row belongs to. Each four bits place two elements
  /// among four, or one of 32 bits among two.
  unsigned term_of(unsigned row, unsigned element) const {
    const Lanes<u32> words(context_, source(metadata));
    const unsigned quad = row % 8 * 4;
    if (bits_of(mode_.source_type) == 8)
      return element / 2 * 4 + (words[quad + row / 8 + element / 16 * 2] >> element % 16 * 2 & 3);
    const bool is_wide = mode_.source_type == Type::tf32;
    const unsigned half = is_wide ? 2 * element : element;
    const u32 word = words[quad + (has(takes_second_metadata) ? 2 : 0) + half / 8];
    return (half / 2 * 4 + (word >> (row / 8 * 16 + half % 8 * 2) & 3)) / (is_wide ? 2 : 1);
  }

  void decode_left() {
    const unsigned stored = has(is_sparse) ? terms_ / 2 : terms_;
    std::array<float, std::size_t{rows} * line_bytes> values;
    decode(left_bytes_.data(), mode_.source_type,
           std::span(values).first(std::size_t{rows} * stored));
    if (has(is_sparse)) std::fill_n(left_.begin(), terms_, Column{});
    const float sign = has(negates) ? -1 : 1;
    for (unsigned element = 0; element < stored; ++element) {
      for (unsigned row = 0; row < rows; ++row) {
        left_[has(is_sparse) ? term_of(row, element) : element][row] =
            sign * values[has(transposes_left) ? element * rows + row : row * stored + element];
      }
    }
  }

  // Lane 4 * r + c holds column 2 * c + e % 2 of row r + 8 * (e / 2 % 2) as its element e, and then
  // the same of each further eight columns.
  static unsigned column_of(unsigned element, unsigned lane) {
    return element / 4 * 8 + element % 2 + lane % 4 * 2;
  }
  static unsigned row_of(unsigned element, unsigned lane) { return element / 2 % 2 * 8 + lane / 4; }
  float& sum_at(unsigned element, unsigned lane) {
    return sums_[column_of(element, lane)][row_of(element, lane)];
  }

  void read_sums() {
    if (uniform(accumulates) == 0) return void(std::fill_n(sums_.begin(), columns_, Column{}));
    const bool is_half = mode_.type == Type::f16;
    for (unsigned element = 0; element < columns_ / 2; ++element) {
      const Lanes<u32> words(context_, source(accumulators + (is_half ? element / 2 : element)));
      PerLane<float> values;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        values[lane] = is_half ? simt::Half::decode(words[lane] >> element % 2 * 16)
                               : std::bit_cast<float>(words[lane]);
      for (unsigned pair = 0; pair < 4; ++pair) {
        float* const column = &sum_at(element, pair);
        for (unsigned row = 0; row < 8; ++row) column[row] = values[4 * row + pair];
      }
    }
  }

  PerLane<float> element_of_sums(unsigned element) {
    const std::array<const float*, 4> columns{&sum_at(element, 0), &sum_at(element, 1),
                                              &sum_at(element, 2), &sum_at(element, 3)};
    PerLane<float> values;
    for (unsigned row = 0; row < 8; ++row) {
      for (unsigned pair = 0; pair < 4; ++pair) values[4 * row + pair] = columns[pair][row];
    }
    return values;
  }

  void write_sums(LaneMask lanes) {
    const std::vector<Location>& results = instruction_.lists->results;
    for (unsigned reg = 0; reg < results.size(); ++reg) {
      if (mode_.type == Type::f32) {
        const PerLane<float> values = element_of_sums(reg);
        write_own_lanes(context_, results[reg], lanes,
                        [&](unsigned lane) { return canonical(values[lane]); });
        continue;
      }
      const PerLane<float> low = element_of_sums(2 * reg);
      const PerLane<float> high = element_of_sums(2 * reg + 1);
      write_own_lanes(context_, results[reg], lanes, [&](unsigned lane) {
        return simt::Half::encode(high[lane]) << 16 | simt::Half::encode(low[lane]);
      });
    }
  }

  // These sums are below 2^24, so floats hold them exactly.
  Column multiply_exactly(const Factors& factors, unsigned column) const {
    Column sum{};
    for (unsigned term = 0; term < terms_; ++term) {
      const float factor = factors.values[column * terms_ + term];
#pragma GCC unroll 1  // or it is unrolled before the vectoriser sees it
      for (unsigned row = 0; row < rows; ++row) sum[row] += left_[term][row] * factor;
    }
    return sum;
  }
  Column count_bits(unsigned column) const {
    constexpr unsigned words = line_bytes / 8;
    Column sum{};
    for (unsigned row = 0; row < rows; ++row) {
      for (unsigned word = 0; word < words; ++word)
        sum[row] += static_cast<float>(
            std::popcount(load<u64>(left_bytes_.data(), row * words + word) &
                          load<u64>(right_bytes_.data(), column * words + word)));
    }
    return sum;
  }

  template <class SumOf>
  void add_integers(LaneMask lanes, SumOf sum_of) {
    for (unsigned column = 0; column < columns_; ++column) sums_[column] = sum_of(column);
    const std::vector<Location>& results = instruction_.lists->results;
    const s32 kept = ones_if<s32>(uniform(accumulates) != 0);
    const s64 most = mode_.finite ? INT32_MAX : INT64_MAX;
    std::array<PerLane<s32>, most_columns / 2>
        totals;  // since a result may lie where a later source does
    for (unsigned reg = 0; reg < results.size(); ++reg) {
      const Lanes<s32> before(context_, source(accumulators + reg));
      const PerLane<float> added = element_of_sums(reg);
      for (unsigned lane = 0; lane < warp_size; ++lane)
        totals[reg][lane] = static_cast<s32>(
            std::clamp(s64{before[lane] & kept} + static_cast<s32>(added[lane]), -most - 1, most));
    }
    for (unsigned reg = 0; reg < results.size(); ++reg)
      write_own_lanes(context_, results[reg], lanes,
                      [&](unsigned lane) { return totals[reg][lane]; });
  }

  const Instruction& instruction_;
  const Context& context_;
  const Mode& mode_;
  unsigned columns_;
  unsigned terms_;
  alignas(64) std::array<std::byte, std::size_t{rows} * line_bytes> left_bytes_;
  alignas(64) std::array<std::byte, std::size_t{most_columns} * 2 * line_bytes> right_bytes_;
  std::array<Column, most_terms> left_;
  alignas(64) std::array<float, std::size_t{most_columns} * most_terms> right_;
  std::array<Column, most_columns> sums_;
};

void multiply(const Instruction& instruction, Context& context, LaneMask lanes) {
  Product product(instruction, context);
  product.run(lanes);
  *context.signal = {.kind = simt::Signal::Kind::product, .count = product.steps()};
}

}  // namespace

Handlers select_product(const Operation& /*product*/) { return {vectorised<multiply>()}; }

}  // namespace uvasim::ptx::warpgroup
