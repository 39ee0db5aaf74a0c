#include "sim/ptx/paths.hpp"

#include <algorithm>
#include <utility>

namespace uvasim::ptx {
namespace {

bool is_empty(const Path& path) { return path.lanes == 0; }

}  // namespace

void Paths::wait_at(std::uint32_t pc) {
  others_.push_back(current_);
  others_.back().pc = pc;
}

void Paths::remove(simt::LaneMask lanes, unsigned depth) {
  for_each([&](Path& path) {
    if (path.frame.depth >= depth) path.lanes &= ~lanes;
  });
  std::erase_if(others_, is_empty);
  if (is_empty(current_)) current_.state = Path::State::ended;
}

void Paths::park_current() {
  const bool joined = current_.state == Path::State::ready && current_.pc == current_.join;
  if (!joined && current_.state != Path::State::ended) others_.push_back(current_);
  current_.state = Path::State::ended;
}

bool Paths::resume() {
  park_current();
  simt::LaneMask elsewhere = 0;
  for (std::size_t index = others_.size(); index-- > 0;) {
    const Path path = others_[index];
    if (path.state != Path::State::ready || (path.lanes & elsewhere) != 0) {
      elsewhere |= path.lanes;
      continue;
    }
    others_.erase(others_.begin() + static_cast<std::ptrdiff_t>(index));
    if (path.can_run()) {
      current_ = path;
      return true;
    }
  }
  return false;
}

bool Paths::yield() {
  merge();
  Path* earliest = nullptr;
  simt::LaneMask present = 0;
  simt::LaneMask elsewhere = 0;
  for (auto path = others_.rbegin(); path != others_.rend(); ++path) {
    if (path->state == Path::State::ready && (path->lanes & ~elsewhere) != 0) {
      earliest = &*path;
      present = path->lanes & ~elsewhere;
    }
    elsewhere |= path->lanes;
  }
  if (earliest == nullptr) return false;
  current_ = *earliest;
  current_.lanes = present;
  earliest->lanes &= ~present;
  std::erase_if(others_, is_empty);
  return true;
}

void Paths::merge() {
  park_current();
  // Only a path that has all of its lanes can hand them on to a later one.
  simt::LaneMask elsewhere = 0;
  for (auto path = others_.rbegin(); path != others_.rend(); ++path) {
    const bool complete = (path->lanes & elsewhere) == 0;
    elsewhere |= path->lanes;
    if (!complete || path->state != Path::State::ready) continue;
    const auto twin = std::find_if(others_.rbegin(), path, [&](const Path& later) {
      return later.pc == path->pc && later.join == path->join && later.frame == path->frame &&
             later.state == path->state && !is_empty(later);
    });
    if (twin != path) twin->lanes |= std::exchange(path->lanes, 0);
  }
  std::erase_if(others_, is_empty);
}

}  // namespace uvasim::ptx
