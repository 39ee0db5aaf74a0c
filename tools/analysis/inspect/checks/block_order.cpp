#include "tools/analysis/inspect/checks/block_order.hpp"

#include <utility>

namespace uvasim::inspect {
namespace {

using simt::LaneMask;
using simt::warp_size;

constexpr std::size_t scopes_up_to(simt::Scope scope) {
  return static_cast<std::size_t>(scope) + 1;
}

bool is_whole(LaneMask lanes, LaneMask live) { return (live & ~lanes) == 0; }

}  // namespace

void Outlook::add(const Outlook& other) {
  known.add(other.known);
  for (std::size_t scope = 0; scope < observed.size(); ++scope) {
    observed[scope].add(other.observed[scope]);
    fenced[scope].add(other.fenced[scope]);
  }
}

void BlockOrder::start(Group group) {
  group_ = group;
  now_ = floor_ = 0;
  outlook_ = {};
  for (Warp& warp : warps_) warp = {};
  has_outlooks_ = false;
}

Outlook& BlockOrder::own_outlook(unsigned thread) {
  has_outlooks_ = true;
  std::vector<Outlook>& lanes = warps_[thread / warp_size].lanes;
  lanes.resize(warp_size);
  return lanes[thread % warp_size];
}

template <class Visit>
void BlockOrder::for_each_outlook(unsigned thread, Visit visit) const {
  if (!has_outlooks_) return;
  const Warp& warp = warps_[thread / warp_size];
  visit(outlook_);
  visit(warp.outlook);
  if (!warp.lanes.empty()) visit(warp.lanes[thread % warp_size]);
}

bool BlockOrder::is_before(const Stamp& stamp, unsigned thread) const {
  const Agent& agent = launch_.agent_of(stamp.group);
  bool is_known = is_surely_before(stamp, thread) || agent.is_known(stamp, launch_.known);
  for_each_outlook(thread, [&](const Outlook& outlook) {
    is_known = is_known || agent.is_known(stamp, outlook.known);
  });
  return is_known;
}

bool BlockOrder::is_observed(const Stamp& stamp, unsigned thread) const {
  Knowledge observed;
  for_each_outlook(thread, [&](const Outlook& outlook) {
    for (const Knowledge& each : outlook.observed) observed.add(each);
  });
  return launch_.agent_of(stamp.group).is_known(stamp, observed);
}

void BlockOrder::pass_barrier() {
  floor_ = ++now_;
  if (!has_outlooks_) return;
  for (Warp& warp : warps_) {
    outlook_.add(warp.outlook);
    for (const Outlook& lane : warp.lanes) outlook_.add(lane);
    warp = {};
  }
}

void BlockOrder::pass_warp_barrier(unsigned index, LaneMask lanes, LaneMask live) {
  if (!is_whole(lanes, live)) return leave(index, lanes, live, arrive(index, lanes, live));
  Warp& warp = warps_[index];
  warp.floor = ++now_;
  for (const Outlook& lane : warp.lanes) warp.outlook.add(lane);
  warp.lanes.clear();
}

Outlook BlockOrder::arrive(unsigned index, LaneMask lanes, LaneMask live) {
  const Warp& warp = warps_[index];
  const bool is_everyone = is_whole(lanes, live);
  Outlook outlook = warp.outlook;
  ++now_;
  if (launch_.launch.cluster) {  // whose other blocks do not share this one's floor
    outlook.add(outlook_);
    outlook.known.add(party::block(group_), floor_);
  }
  outlook.known.add(party::warp(group_, index), is_everyone ? now_ : warp.floor);
  for_each_bit(lanes, [&](unsigned lane) {
    if (!warp.lanes.empty()) outlook.add(warp.lanes[lane]);
    if (!is_everyone) outlook.known.add(party::thread(group_, index * warp_size + lane), now_);
  });
  return outlook;
}

void BlockOrder::leave(unsigned warp, LaneMask lanes, LaneMask live, const Outlook& outlook) {
  has_outlooks_ = true;
  if (is_whole(lanes, live)) return warps_[warp].outlook.add(outlook);
  for_each_bit(lanes, [&](unsigned lane) { own_outlook(warp * warp_size + lane).add(outlook); });
}

Knowledge BlockOrder::known_to_warp(unsigned warp) const {
  Knowledge known = launch_.known;
  known.add(outlook_.known);
  known.add(warps_[warp].outlook.known);
  known.add(party::block(group_), floor_);
  known.add(party::warp(group_, warp), warps_[warp].floor);
  return known;
}

Knowledge BlockOrder::known_to(unsigned thread, Knowledge of_warp) {
  of_warp.add(own_outlook(thread).known);
  of_warp.add(party::thread(group_, thread), ++now_);
  return of_warp;
}

void BlockOrder::fence(unsigned warp, LaneMask lanes, simt::Scope scope, simt::Ordering ordering) {
  const Knowledge of_warp = known_to_warp(warp);
  for_each_bit(lanes, [&](unsigned lane) {
    const unsigned thread = warp * warp_size + lane;
    Outlook& own = own_outlook(thread);
    if (ordering != simt::Ordering::release) {
      for_each_outlook(thread, [&](const Outlook& outlook) {
        for (std::size_t each = 0; each < scopes_up_to(scope); ++each)
          own.known.add(outlook.observed[each]);
      });
    }
    if (ordering == simt::Ordering::acquire) return;
    std::fill_n(own.fenced.begin(), scopes_up_to(scope), known_to(thread, of_warp));
  });
}

/// What a launch that is over has released, this one knows already.
void BlockOrder::forget_if_over(Flag& flag) {
  if (flag.publisher == 0 || flag.has_several_publishers) return;
  const bool is_of_launch = launch_.agent_of(flag.publisher).kernel != nullptr;
  if (is_of_launch && launch_.follows({.group = flag.publisher})) flag = {};
}

void BlockOrder::publish(unsigned thread, WatchedMemory& memory, std::uint64_t offset,
                         simt::Scope scope, bool releases) {
  std::array<Knowledge, 3> released;
  if (releases) released.fill(known_to(thread, known_to_warp(thread / warp_size)));
  for_each_outlook(thread, [&](const Outlook& outlook) {
    for (std::size_t each = 0; each < scopes_up_to(scope); ++each)
      released[each].add(outlook.fenced[each]);
  });
  if (released[0].empty()) return;

  Flag& flag = memory.flags[offset];
  forget_if_over(flag);
  const Group earlier = std::exchange(flag.publisher, launch_.agent.first_group);
  if (earlier != 0 && earlier != flag.publisher) flag.has_several_publishers = true;
  flag.for_block[group_].add(released[0]);
  if (scope >= simt::Scope::gpu) flag.for_device[*launch_.agent.device].add(released[1]);
  if (scope < simt::Scope::system) return;
  flag.for_system.add(released[2]);
  if (memory.is_used_unseen) launch_.run.tell_host(released[2]);
}

void BlockOrder::observe(unsigned thread, WatchedMemory& memory, std::uint64_t offset,
                         simt::Scope scope, bool acquires) {
  std::array<Knowledge, 3> seen;
  bool is_foreign = memory.is_used_unseen;
  if (is_foreign) seen[2] = launch_.run.host_knowledge();
  if (const auto found = memory.flags.find(offset); found != memory.flags.end()) {
    Flag& flag = found->second;
    forget_if_over(flag);
    if (flag.for_block.contains(group_)) seen[0] = flag.for_block[group_];
    seen[1] = flag.for_device[*launch_.agent.device];
    seen[2].add(flag.for_system);
    is_foreign =
        is_foreign || flag.has_several_publishers || flag.publisher != launch_.agent.first_group;
  }
  for (std::size_t each = 0; each < scopes_up_to(scope); ++each) {
    if (seen[each].empty()) continue;
    Outlook& own = own_outlook(thread);
    (acquires ? own.known : own.observed[each]).add(seen[each]);
    if (is_foreign) launch_.run.pass_on(seen[each]);  // the end of a kernel is a fence
  }
}

}  // namespace uvasim::inspect
