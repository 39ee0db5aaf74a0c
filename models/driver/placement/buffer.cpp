#include "models/driver/placement/buffer.hpp"

#include <algorithm>

namespace uvasim::driver {

std::optional<Side> Buffer::holder_of(const Ranges& ranges, Side preferred) {
  const auto holds = [&](Staleness& stale) { return !intersects(stale.at_most(), ranges); };
  const auto there = halves.find(preferred);
  if (holds(there != halves.end() ? there->second.stale : of_next_half)) {
    return std::make_optional(preferred);
  }
  for (auto& [side, half] : halves) {
    if (holds(half.stale)) return std::make_optional(side);
  }
  return std::nullopt;
}

std::vector<Buffer::Piece> Buffer::newest_pieces() {
  if (!is_mirrored) return {{0, request.bytes, first().start}};
  std::vector<Piece> pieces;
  Ranges left = whole();
  for (auto& entry : halves) {
    const Ranges held = left - entry.second.stale.at_most();
    for (const Range& range : held) {
      pieces.push_back({range.lower(), length(range), entry.second.start + range.lower()});
    }
    left -= held;
  }
  if (pieces.empty()) pieces.push_back({0, 0, first().start});
  std::ranges::sort(pieces, {}, &Piece::offset);
  return pieces;
}

Commands Buffer::work() {
  Commands all;
  for (auto& entry : halves) entry.second.uses.add_to(all, Uses::Which::all);
  return all;
}

void Buffer::note_write(Half& written, const Ranges& ranges) {
  if (!is_mirrored || ranges.empty()) return;
  of_next_half.add(ranges);
  for (auto& entry : halves) entry.second.stale.add(ranges);
  written.stale.remove(ranges);
}

void Buffer::note_write(Half& written, const Ranges& ranges, const CommandPtr& kernel,
                        const std::shared_ptr<const WrittenPages>& pages) {
  if (!is_mirrored) return;
  // Another thread may have written some of them elsewhere since they were brought here.
  const Ranges own = ranges - written.stale.at_most();
  of_next_half.add(own, kernel, pages);
  for (auto& entry : halves) {
    if (&entry.second != &written) entry.second.stale.add(own, kernel, pages);
  }
}

}  // namespace uvasim::driver
