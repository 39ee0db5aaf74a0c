#include "models/hardware/gpu/kernels/footprint_kernel.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include "sim/base/random.hpp"

namespace uvasim::gpu {
namespace {

constexpr unsigned footprint_warps = 8;
// In order, this many lines are asked for as often as they are to be, and then the next.
constexpr std::uint64_t window_lines = 8192;

std::uint64_t times(std::uint64_t count, double factor) {
  return static_cast<std::uint64_t>(std::llround(static_cast<double>(count) * factor));
}

/// What the rate of a series depends on, in coarse classes.
std::array<std::uint64_t, 5> traits_of(const RequestSeries& series) {
  const std::uint64_t fetches = series.size() / series.lines();
  // Lines at random fall in other pages whatever their share, and TLBs hold only so many of those.
  const std::uint64_t translations = series.is_random
                                         ? std::bit_width(series.all_lines()) / 2
                                         : std::bit_width(3 * series.all_lines() / series.lines());
  const std::uint64_t cached = series.is_random && fetches > 1 ? std::bit_width(series.lines()) : 0;
  return {series.sectors_each(),
          static_cast<std::uint64_t>(series.kind) << 1 | (series.is_random ? 1 : 0),
          std::bit_width(fetches) / 2, translations, cached};
}

class FootprintWarp final : public WarpSource {
 public:
  /// Some requests of a series, which one instruction makes.
  struct Step {
    const RequestSeries* series;
    std::uint64_t first;
    unsigned count;
  };
  static constexpr simt::TimingRegister results = 4;

  TimedRun next_run() override {
    if (next > steps.size()) return {.stop = simt::Stop::finished};
    constexpr simt::TimingRegister first = simt::no_result + 1;
    const auto result = static_cast<simt::TimingRegister>(first + next % results);
    const bool is_exit = next++ == steps.size();
    op_ = is_exit ? simt::TimingOp{simt::OpClass::event,
                                   simt::no_result,
                                   {first, first + 1, first + 2, first + 3}}
                  : simt::TimingOp{simt::OpClass::event, result, {result}};
    if (!is_exit && steps[next - 1].series->kind == simt::AccessKind::store)
      op_.write = simt::no_result;
    return {.ops = {&op_, 1}, .stop = is_exit ? simt::Stop::exit : simt::Stop::memory};
  }

  bool begin_access(simt::MemoryAccess& access) override {
    const auto [series, first, count] = steps[next - 1];
    access.space = simt::Space::global;
    access.kind = series->kind;
    access.ordering = simt::Ordering::weak;
    access.scope = simt::Scope::gpu;
    access.bypasses_l1 = true;
    access.keeps_bytes = true;
    access.lane_bytes = static_cast<std::uint8_t>(series->lane_bytes);
    access.atomic = {};
    access.copies = {};
    access.lanes = simt::all_lanes >> (simt::warp_size - count * series->lanes);
    access.addresses = {};
    if (series->kind == simt::AccessKind::atomic)
      std::fill_n(access.data.begin(), 4 * simt::warp_size, std::byte{0});
    for (unsigned request = 0, lane = 0; request < count; ++request) {
      const std::uint64_t line = series->address_of(first + request).value;
      for (std::uint64_t part = 0; part < series->lanes; ++part)
        access.addresses[lane++] = line + part * series->lane_bytes;
    }
    return true;
  }

  void defer(const simt::MemoryAccess& /*access*/) override {}
  void finish_access(const simt::MemoryAccess& /*access*/) override {}
  std::uint32_t synchronize() override { return 0; }
  std::optional<simt::Scope> fence_scope() const override { return std::nullopt; }
  void read_clock(std::uint64_t /*cycle*/, std::uint64_t /*nanoseconds*/) override {}
  std::uint32_t sleep_nanoseconds() const override { return 0; }
  Fault fault() const override { return {}; }  // it never stops with one
  std::string locate(std::uint32_t /*instruction*/, unsigned /*lane*/) const override {
    return "in a footprint";
  }

  std::vector<Step> steps;
  std::size_t next = 0;

 private:
  simt::TimingOp op_;
};

class FootprintBlock final : public BlockSource {
 public:
  explicit FootprintBlock(const FootprintKernel& kernel) : kernel_(kernel) {}

  void start(std::uint64_t index, unsigned /*sm*/) override {
    for (FootprintWarp& each : warps_) {
      each.steps.clear();
      each.next = 0;
    }
    unsigned dealt = 0;
    for (const RequestSeries& series : kernel_.series()) {
      const std::uint64_t end = kernel_.request_at(series, index + 1);
      for (auto first = kernel_.request_at(series, index); first < end;
           first += series.per_instruction) {
        const auto count =
            static_cast<unsigned>(std::min<std::uint64_t>(series.per_instruction, end - first));
        warps_[dealt++ % footprint_warps].steps.push_back({&series, first, count});
      }
    }
  }
  WarpSource& warp(unsigned index) override { return warps_[index]; }
  InstructionCounts take_counts() override { return {}; }
  std::string describe_wait() const override { return ""; }  // it has no barrier

 private:
  const FootprintKernel& kernel_;
  std::array<FootprintWarp, footprint_warps> warps_;
};

}  // namespace

RequestSeries::RequestSeries(const Footprint::Part& given)
    : kind(given.kind),
      is_random(given.is_random),
      is_dense(!is_random && given.share > 0.5),
      lane_bytes(kind == simt::AccessKind::atomic
                     ? 4
                     : std::min(std::bit_floor(given.request_bytes), 16U)),
      lanes(std::max(given.request_bytes / lane_bytes, 1U)),
      per_instruction(std::min(simt::warp_size / lanes, 8U)) {
  for (const Footprint::Range& range : given.ranges) {
    if (range.bytes == 0) continue;
    starts_.push_back(range.start.page_start(line_size));
    lines_before_.push_back(lines_before_.back() +
                            ceil_div(range.start.offset_in(line_size) + range.bytes, line_size));
  }
  const std::uint64_t lines = all_lines();
  used_ = std::max(times(lines, given.share), ceil_div(lines, 4 * KiB / line_size));
  per_instruction = static_cast<unsigned>(std::clamp<std::uint64_t>(used_, 1, per_instruction));
  requests_ = std::max(times(used_, given.fetches), used_);
  requests_in_window_ = std::max(times(window_lines, given.fetches), window_lines);
  // By the golden ratio, which leaves no two of a few requests near each other.
  for (random_step_ = times(used_, 0.618034) + 1; used_ > 0 && std::gcd(random_step_, used_) != 1;)
    ++random_step_;
}

std::uint64_t RequestSeries::line_of_used(std::uint64_t used) const {
  const std::uint64_t lines = all_lines();
  return used_ == lines ? used : static_cast<std::uint64_t>(__uint128_t{used} * lines / used_);
}

std::uint64_t RequestSeries::line_of(std::uint64_t request) const {
  if (is_random)
    return line_of_used(static_cast<std::uint64_t>(__uint128_t{request} * random_step_ % used_));
  if (requests_ == used_) return line_of_used(request);
  const std::uint64_t first =
      std::min(request / requests_in_window_, (used_ - 1) / window_lines) * window_lines;
  return line_of_used(first +
                      request % requests_in_window_ % std::min(window_lines, used_ - first));
}

std::pair<std::uint64_t, std::uint64_t> RequestSeries::lines_of(std::uint64_t first,
                                                                std::uint64_t end) const {
  if (first >= end) return {};
  if (is_random) return {0, all_lines()};
  if (requests_ != used_) {
    first = std::min(first / requests_in_window_ * window_lines, used_ - 1);
    end = std::min(ceil_div(end, requests_in_window_) * window_lines, used_);
  }
  return {line_of_used(first), line_of_used(end - 1) + 1};
}

std::size_t RequestSeries::range_of(std::uint64_t line) const {
  return static_cast<std::size_t>(std::ranges::upper_bound(lines_before_, line) -
                                  lines_before_.begin() - 1);
}

VirtualAddress RequestSeries::address_of_line(std::uint64_t line) const {
  const std::size_t range = range_of(line);
  return starts_[range] + (line - lines_before_[range]) * line_size;
}

FootprintKernel::FootprintKernel(const Footprint& footprint) : given(footprint) {
  std::uint64_t most_in_one = 0;
  for (const Footprint::Part& part : footprint.parts) {
    const RequestSeries& added = series_.emplace_back(part);
    instructions_ += added.instructions();
    most_in_one = std::max(most_in_one, added.instructions());
    for (const Footprint::Range& range : part.ranges) bytes += range.bytes;
  }
  for (const RequestSeries& each : series_) {
    if (!is_major(each)) continue;
    for (const std::uint64_t trait : traits_of(each)) variant = split_mix(variant, trait);
  }
  const std::uint64_t warps =
      std::max(most_in_one, ceil_div(instructions_, FootprintWarp::results));
  shape_ = {.name = footprint.name,
            .blocks = std::max<std::uint64_t>(ceil_div(warps, footprint_warps), 1),
            .block_threads = footprint_warps * simt::warp_size,
            .thread_registers = 16,
            .timing_registers = simt::no_result + 1 + FootprintWarp::results};
}

std::unique_ptr<BlockSource> FootprintKernel::make_block() {
  return std::make_unique<FootprintBlock>(*this);
}

}  // namespace uvasim::gpu
