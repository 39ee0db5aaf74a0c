#include "sim/ptx/spin_watch.hpp"

#include <span>
#include <utility>

#include "sim/base/random.hpp"
#include "sim/ptx/instructions/lanewise.hpp"

namespace uvasim::ptx {

void SpinWatch::note_results(const Instruction& instruction, const Context& context,
                             simt::LaneMask lanes) {
  if (lanes == 0) return;
  const std::span<const Location> results =
      instruction.lists != nullptr ? instruction.lists->results
                                   : std::span(instruction.results).first(instruction.result_count);
  std::uint64_t hash = split_mix(instruction.index, lanes);
  for (const Location result : results) {
    for_each_bit(lanes,
                 [&](unsigned lane) { hash = split_mix(hash, read_lane(context, result, lane)); });
  }
  state_ += hash - std::exchange(results_[instruction.index], hash);
}

void SpinWatch::note_lap(std::uint32_t branch, simt::LaneMask lanes) {
  const std::uint64_t state = state_ + split_mix(lanes, branch);
  if (state == marked_) {
    has_spun_ |= ++repeats_ >= 2;
    laps_ = 0;
  } else if (++laps_ == most_laps_) {
    has_escaped_ = has_spun_;
    marked_ = state;
    branch_ = branch;
    most_laps_ *= 2;
    laps_ = repeats_ = 0;
  }
}

}  // namespace uvasim::ptx
