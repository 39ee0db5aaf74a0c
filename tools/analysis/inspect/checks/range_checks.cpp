#include "tools/analysis/inspect/checks/range_checks.hpp"

namespace uvasim::inspect {
namespace {

class RangeJudge {
 public:
  RangeJudge(const Actor& actor, const Stamp& stamp, const WatchedMemory& buffer,
             const Agents& agents, Findings& findings)
      : actor_(actor), stamp_(stamp), buffer_(buffer), agents_(agents), findings_(findings) {}

  bool is_surely_before(const Stamp& earlier) {
    if (earlier.group == stamp_.group) return true;
    if (other_ == nullptr || !other_->has(earlier.group)) {
      other_ = &agents_.of(earlier.group);
      known_until_ = actor_.known.of(party::chain(other_->chain));
    }
    return other_->position_of(earlier) < known_until_ || other_->is_known(earlier, actor_.known);
  }

  void compare(const Stamp& earlier, std::uint64_t offset) {
    const bool both_are_flags =
        earlier.strength == Strength::system && stamp_.strength == Strength::system;
    if (is_surely_before(earlier) || both_are_flags || other_ == reported_) return;
    reported_ = other_;
    findings_.add_race(earlier, stamp_, [&] { return describe_offset(buffer_, offset); });
  }

 private:
  const Actor& actor_;
  const Stamp& stamp_;
  const WatchedMemory& buffer_;
  const Agents& agents_;
  Findings& findings_;
  const Agent* other_ = nullptr;  // of the last stamp
  std::uint32_t known_until_ = 0;
  const Agent* reported_ = nullptr;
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
  RangeJudge judge(actor, stamp, buffer, agents, findings);
  buffer.shadow.access(access.offset, access.bytes, stamp, judge);
  return true;
}

}  // namespace uvasim::inspect
