#include "tools/analysis/inspect/checks/access_checks.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "sim/ptx/execute/launch_values.hpp"
#include "sim/ptx/link/program.hpp"

namespace uvasim::inspect {
namespace {

std::uint64_t shared_bytes_of(const ptx::Launch& launch) {
  if (launch.dynamic_shared == 0) return launch.kernel->static_shared_bytes;
  return std::uint64_t{launch.kernel->program->dynamic_shared_offset} + launch.dynamic_shared;
}

const ptx::Mode& mode_of(const WarpAccess& access, const ptx::Launch& launch) {
  return launch.kernel->program->code[access.instruction].mode;
}

/// Where many lanes in a row read one place, the first two show all that there is to find.
simt::LaneMask telling_lanes(const WarpAccess& access) {
  if (access.use != Use::read || access.ordering != simt::Ordering::weak) return access.lanes;
  simt::LaneMask repeats = 0;
  for (unsigned lane = 1; lane < simt::warp_size; ++lane) {
    repeats |= (access.addresses[lane] == access.addresses[lane - 1] ? 1U : 0U) << lane;
  }
  repeats &= access.lanes << 1;
  return access.lanes & ~(repeats & repeats << 1);
}

}  // namespace

/// Compares one lane's access with the earlier ones.
class AccessChecks::Judge {
 public:
  Judge(AccessChecks& checks, const WarpAccess& access, const Stamp& stamp, const Target& target)
      : checks_(checks), access_(access), stamp_(stamp), target_(target) {}

  bool is_surely_before(const Stamp& earlier) const {
    return checks_.order_.is_surely_before(earlier, stamp_.thread);
  }
  void compare(const Stamp& earlier, std::uint64_t offset) {
    if (!is_surely_before(earlier) && !has_raced_) look_closer(earlier, offset);
  }

 private:
  /// The narrowest scope that holds both threads.
  Strength distance_to(const Stamp& earlier) const {
    if (earlier.group == stamp_.group) return Strength::block;
    const Agent& other = checks_.launch_.agent_of(earlier.group);
    return other.device == checks_.launch_.agent.device ? Strength::gpu : Strength::system;
  }

  void look_closer(const Stamp& earlier, std::uint64_t offset) {
    const Strength weaker = std::min<Strength>({earlier.strength, stamp_.strength});
    const Strength distance = distance_to(earlier);
    if (weaker >= distance || checks_.order_.is_before(earlier, stamp_.thread)) return;
    // A strong write comes before whatever follows a read that observes it.
    if (earlier.writes() && earlier.strength >= distance && stamp_.strength == Strength::weak &&
        checks_.has_read_strongly(access_, stamp_.thread % simt::warp_size)) {
      return;
    }
    has_raced_ = true;
    const auto place = [&] { return checks_.describe({target_.memory, offset}); };
    checks_.findings_.add_race(earlier, stamp_, place, [&] { return hint_for(earlier); });
  }

  std::string hint_for(const Stamp& earlier) const {
    if (earlier.strength != Strength::weak && stamp_.strength != Strength::weak) {
      return "a scope is too narrow to hold the other thread";
    }
    if (checks_.order_.is_observed(earlier, stamp_.thread)) {
      return "the second thread saw a flag, but no fence of enough scope follows that";
    }
    const KernelNotes* other = checks_.launch_.agent_of(earlier.group).kernel;
    if (other == nullptr) return "";
    const simt::Scope scope = std::min(other->narrowest_fence(), checks_.notes_.narrowest_fence());
    if (strength_of(simt::Ordering::relaxed, scope) >= distance_to(earlier)) return "";
    return scope == simt::Scope::block ? "a fence of block scope orders nothing between blocks"
                                       : "a fence of GPU scope orders nothing between devices";
  }

  AccessChecks& checks_;
  const WarpAccess& access_;
  const Stamp& stamp_;
  const Target& target_;
  bool has_raced_ = false;
};

AccessChecks::AccessChecks(CheckedLaunch& launch, BlockOrder& order)
    : launch_(launch),
      notes_(*launch.agent.kernel),
      findings_(launch.run.findings),
      order_(order),
      shared_("", shared_bytes_of(launch.launch)),
      reserved_("", launch.launch.kernel->program->reserved_shared_bytes),
      reserved_offset_(ptx::LaunchValues::of(launch.launch)->reserved_shared_offset()) {
  reserved_.is_checked = false;
}

void AccessChecks::start(const ClusterPlace& place) {
  if (cluster_) std::ranges::replace(cluster_->shared, &shared_, nullptr);
  cluster_ = place.cluster;
  cluster_->shared.at(place.rank) = &shared_;
  shared_.shadow.clear();
  shared_.written.set(0, shared_.bytes, false);
  shared_.flags.clear();
  reserved_.flags.clear();
  strong_reads_.clear();
}

Stamp AccessChecks::stamp_of(unsigned thread, std::uint32_t instruction, Use use) const {
  instruction = std::min(instruction, Stamp::last_instruction);
  return Stamp{order_.group(), order_.now(), instruction, thread, use};
}

Stamp AccessChecks::stamp_of(const WarpAccess& access, unsigned lane) const {
  Stamp stamp = stamp_of(access.warp * simt::warp_size + access.owner.value_or(lane),
                         access.instruction, access.use);
  stamp.strength = strength_of(access.ordering, access.scope);
  return stamp;
}

void AccessChecks::begin(const WarpAccess& access) {
  const std::optional<KernelNotes::Variable>& variable = notes_.of(access.instruction).variable;
  const bool releases = access.ordering >= simt::Ordering::release;
  const unsigned element =
      access.owner ? access.lane_bytes
                   : std::min(access.lane_bytes,
                              std::max(bytes_of(mode_of(access, launch_.launch).type), 1U));
  for_each_bit(telling_lanes(access), [&](unsigned lane) {
    const Target target = find_target(access, lane);
    if (variable && !stays_in_variable(access, lane, *variable, target)) return;
    if (target.memory == nullptr) return report_stray(access, lane);
    WatchedMemory& memory = *target.memory;
    const Stamp stamp = stamp_of(access, lane);
    if (memory.is_checked) {
      if (access.use != Use::write) check_written(access, stamp, target, element);
      if (access.use != Use::read) memory.written.set(target.offset, access.lane_bytes);
      Judge judge(*this, access, stamp, target);
      memory.shadow.access(target.offset, access.lane_bytes, stamp, judge);
    }
    if (stamp.writes() && stamp.strength != Strength::weak) {
      order_.publish(stamp.thread, memory, target.offset, access.scope, releases);
    }
  });
}

void AccessChecks::finish(const WarpAccess& access) {
  const bool acquires = access.ordering == simt::Ordering::acquire ||
                        access.ordering == simt::Ordering::acquire_release;
  // A thread cannot rely on what it never looks at.
  if (access.ordering == simt::Ordering::weak || !notes_.of(access.instruction).result_is_read)
    return;

  auto read = std::ranges::find_if(strong_reads_, [&](const StrongRead& each) {
    return each.warp == access.warp && each.instruction == access.instruction;
  });
  if (read == strong_reads_.end())
    read = strong_reads_.insert(read, {access.warp, access.instruction});
  read->time = order_.now();
  read->space = access.space;
  read->lanes |= access.lanes;
  for_each_bit(access.lanes, [&](unsigned lane) {
    read->addresses[lane] = access.addresses[lane];
    const Target target = find_target(access, lane);
    if (target.memory == nullptr) return;
    order_.observe(access.warp * simt::warp_size + lane, *target.memory, target.offset,
                   access.scope, acquires);
  });
}

bool AccessChecks::has_read_strongly(const WarpAccess& access, unsigned lane) const {
  bool has_read = false;
  for (const StrongRead& read : strong_reads_) {
    for_each_bit(read.space == access.space ? read.lanes : 0, [&](unsigned reader) {
      if (read.addresses[reader] != access.addresses[lane]) return;
      const Stamp stamp{order_.group(), read.time, 0, read.warp * simt::warp_size + reader};
      has_read = has_read || order_.is_before(stamp, access.warp * simt::warp_size + lane);
    });
  }
  return has_read;
}

inline AccessChecks::Target AccessChecks::find_target(const WarpAccess& access, unsigned lane) {
  const std::uint64_t address = access.addresses[lane];
  if (access.space == simt::Space::shared) {
    if (shared_.holds(address, access.lane_bytes)) return {&shared_, address};
    if (const auto peer = simt::peer_of(static_cast<std::uint32_t>(address));
        peer && *peer < cluster_->shared.size()) {
      const std::uint64_t offset = address & simt::shared_offset_mask;
      return {shared_.holds(offset, access.lane_bytes) ? cluster_->shared.at(*peer) : nullptr,
              offset};
    }
    return {reserved_.holds(address - reserved_offset_, access.lane_bytes) ? &reserved_ : nullptr,
            address};
  }
  const Region* region = launch_.region_of(address, access.lane_bytes);
  return region != nullptr ? Target{region->buffer.get(), address - region->start} : Target{};
}

void AccessChecks::report_stray(const WarpAccess& access, unsigned lane) {
  const std::uint64_t address = access.addresses[lane];
  const Stamp stamp = stamp_of(access, lane);
  if (access.space == simt::Space::shared) {
    return findings_.add_overrun(stamp, address & simt::shared_offset_mask, access.lane_bytes,
                                 shared_.bytes, [] { return "the block's shared memory"; });
  }
  if (access.is_copy && launch_.region_of(address, 1) != nullptr) return;
  if (const Region region = launch_.run.find_region(address); region.buffer) {
    if (region.buffer->is_checked)
      findings_.add_stray(stamp, address - region.start, access.lane_bytes, *region.buffer);
    return;
  }
  findings_.add_access(Problem::out_of_bounds, stamp, access.lane_bytes,
                       [&] { return launch_.run.describe_address(address); });
}

bool AccessChecks::stays_in_variable(const WarpAccess& access, unsigned lane,
                                     const KernelNotes::Variable& variable, const Target& target) {
  const ptx::Launch& launch = launch_.launch;
  const std::uint64_t address = access.addresses[lane];
  if (variable.is_shared != (access.space == simt::Space::shared)) return true;
  // A managed variable may lie outside the image.
  if (!variable.is_shared && address - target.offset != launch.image_address) return true;

  const std::uint64_t offset = target.offset - variable.offset;
  const std::uint64_t size = variable.bytes.value_or(launch.dynamic_shared);
  if (offset <= size && access.lane_bytes <= size - offset) return true;
  // Loads of neighbours at fixed places may have been merged.
  if (variable.is_shared && notes_.of(access.instruction).may_be_merged &&
      target.memory != nullptr &&
      launch.kernel->program->code[access.instruction].sources[0].bank != ptx::Bank::frame) {
    return true;
  }
  findings_.add_overrun(stamp_of(access, lane), offset, access.lane_bytes, size, [&] {
    return fmt::format("{}variable '{}'", variable.is_shared ? "shared " : "", variable.name);
  });
  return false;
}

void AccessChecks::check_local(const WarpAccess& access) {
  if (notes_.grows_stack()) return;
  const std::uint64_t size = notes_.kernel().local_bytes;
  for_each_bit(access.lanes, [&](unsigned lane) {
    if (access.addresses[lane] + access.lane_bytes <= size) return;
    findings_.add_overrun(stamp_of(access, lane), access.addresses[lane], access.lane_bytes, size,
                          [] { return "the thread's local memory"; });
  });
}

/// An element that is partly written may be a struct with padding.
inline void AccessChecks::check_written(const WarpAccess& access, const Stamp& stamp,
                                        const Target& target, unsigned element) {
  for (std::uint64_t at = target.offset; at < target.offset + access.lane_bytes; at += element) {
    if (target.memory->written.has_any(at, element)) continue;
    const bool only_writes = access.use == Use::atomic &&
                             !notes_.of(access.instruction).result_is_read &&
                             mode_of(access, launch_.launch).atomic.op == simt::AtomicOp::exchange;
    if (only_writes) return;
    return findings_.add_access(Problem::uninitialised_read, stamp, element, [&] {
      return fmt::format("at {}, which nothing has written", describe({target.memory, at}));
    });
  }
}

std::string AccessChecks::describe(const Target& target) const {
  if (target.memory == &shared_) return notes_.describe_shared(target.offset);
  const auto peer = std::ranges::find(cluster_->shared, target.memory);
  if (peer == cluster_->shared.end()) return describe_offset(*target.memory, target.offset);
  return fmt::format("{} in block {} of the cluster", notes_.describe_shared(target.offset),
                     peer - cluster_->shared.begin());
}

}  // namespace uvasim::inspect
