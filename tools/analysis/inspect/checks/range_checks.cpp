#include "tools/analysis/inspect/checks/range_checks.hpp"

namespace uvasim::inspect {
namespace {

struct RangeJudge {
  const Actor& actor;
  const Stamp& stamp;
  const WatchedMemory& buffer;
  const Agents& agents;
  Findings& findings;
  const Agent* other = nullptr;  // of the last stamp
  std::uint32_t known_until = 0;
  const Agent* reported = nullptr;

  bool is_surely_before(const Stamp& earlier) {
    if (earlier.group == stamp.group) return true;
    if (other == nullptr || !other->has(earlier.group)) {
      other = &agents.of(earlier.group);
      known_until = actor.known.of(party::chain(other->chain));
    }
    return other->position_of(earlier) < known_until || other->is_known(earlier, actor.known);
  }

  void compare(const Stamp& earlier, std::uint64_t offset) {
    const bool both_are_flags =
        earlier.strength == Strength::system && stamp.strength == Strength::system;
    if (is_surely_before(earlier) || both_are_flags || other == reported) return;
    reported = other;
    findings.add_race(earlier, stamp, [&] { return describe_offset(buffer, offset); });
  }
};

}  // namespace

bool check_range(const Actor& actor, const RangeAccess& access, const Agents& agents,
                 Findings& findings) {
  WatchedMemory& buffer = access.buffer;
  if (!buffer.is_checked || access.bytes == 0) return false;
  const Stamp stamp{.group = actor.agent->first_group,
                    .time = actor.position,
                    .use = access.writes ? Use::write : Use::read,
                    .strength = access.may_be_flag ? Strength::system : Strength::weak};
  if (buffer.is_freed || !buffer.holds(access.offset, access.bytes)) {
    findings.add_stray(stamp, access.offset, access.bytes, buffer);
    return false;
  }
  RangeJudge judge{actor, stamp, buffer, agents, findings};
  buffer.shadow.access(access.offset, access.bytes, stamp, judge);
  return true;
}

}  // namespace uvasim::inspect
