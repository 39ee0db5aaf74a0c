#include "sim/ptx/async/team.hpp"
#include "sim/ptx/block.hpp"
#include "sim/ptx/link/program.hpp"
#include "sim/ptx/warp.hpp"

namespace uvasim::ptx {

simt::Signal Warp::signal(simt::Moment moment) {
  using Kind = simt::Signal::Kind;
  if (event_lanes_ == 0) return {};
  if (moment.has_open_writes && event_->mode.ordering >= simt::Ordering::release)
    return {Kind::too_early};
  simt::Signal outcome;
  context_.moment = &moment;
  context_.signal = &outcome;
  try {
    event_->handlers.run(*event_, context_, event_lanes_);
  } catch (WarpFault& fault) {
    halt(std::move(fault));
    outcome.kind = Kind::fault;
  }
  context_.moment = nullptr;
  context_.signal = nullptr;
  if (outcome.changes != nullptr && outcome.kind == Kind::done) {
    if (moment.may_suspend && !has_other_way())
      return {.kind = Kind::suspended, .changes = outcome.changes};
    if (event_->result_count == 0) repeat_event();
  }
  if (watch_ && event_->steers) watch_->note_results(*event_, context_, event_lanes_);
  return outcome;
}

/// Whether other lanes could run, which may be those that it waits for.
bool Warp::has_other_way() const {
  bool has_one = false;
  paths_.for_each([&](const Path& path) {
    has_one |= path.can_run() && (path.lanes & paths_.current().lanes) == 0;
  });
  return has_one;
}

// As if it were a loop.
void Warp::repeat_event() {
  const std::uint32_t index = event_->index;
  paths_.current().pc = index;
  if (watch_) watch_->note_lap(index, event_lanes_);
  if (!paths_.converged()) lose_patience(patience);
}

bool Warp::begin_bulk_access(simt::MemoryAccess& access) {
  context_.access = &access;
  try {
    block_->team_->copies.begin_access(context_, access);
    return true;
  } catch (WarpFault& fault) {
    halt(std::move(fault));
    return false;
  }
}

void Warp::end_bulk_access(std::uint32_t copy, simt::TimeStamp time) {
  block_->team_->copies.end_access(context_, copy, time);
}

}  // namespace uvasim::ptx
