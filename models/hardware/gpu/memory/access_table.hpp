#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string_view>
#include <utility>

#include "models/hardware/gpu/memory/region_set.hpp"
#include "models/hardware/gpu/memory/shared_parts.hpp"
#include "sim/ptx/simt/timing_op.hpp"
#include "sim/ptx/simt/work.hpp"

namespace uvasim::gpu {

using AccessIndex = std::uint32_t;

/// A warp's memory instruction, until the time of all its lines is known.
struct AccessInFlight {
  Cycle done = 0;
  const PageTable* table = nullptr;
  simt::Work* work = nullptr;    // its block's
  RegionSet* regions = nullptr;  // its grid's, if that is sampled
  const Cycle* score = nullptr;  // the scoreboard's entry for `result`, only to fetch it early
  std::uint32_t open_lines = 0;
  std::uint32_t parked_lines = 0;
  std::optional<std::uint32_t> kept;  // among SharedParts::kept_accesses
  bool must_be_kept = false;          // some of its data has yet to move
  bool writes_remotely = false;
  bool is_combined = false;  // see simt::AtomicForm
  std::uint8_t warp = 0;
  std::optional<std::uint8_t> copy_group;
  simt::TimingRegister result = simt::no_result;
  simt::BulkPart bulk;
};

/// How the load/store unit answers its SM.
class AccessListener {
 public:
  virtual ~AccessListener() = default;

  /// `kept` is null unless the access had data left to move when it was issued.
  virtual void on_access_done(AccessIndex index, const AccessInFlight& access,
                              const simt::MemoryAccess* kept) = 0;
  /// The first line of an access turns out to change the memory of another device.
  virtual void on_remote_write(const AccessInFlight& access) = 0;
  /// The last line of an access that waited for a walk has been translated.
  virtual void on_access_unparked(const AccessInFlight& access) = 0;
  virtual void on_access_fault(unsigned warp, const simt::MemoryAccess& access, unsigned lane,
                               FaultKind kind, std::string_view reason) = 0;
};

/// An SM's accesses in flight.
class AccessTable {
 public:
  AccessTable(SharedParts& shared, AccessListener& listener)
      : shared_(shared), listener_(listener) {}

  std::size_t size() const { return entries_.lent(); }
  AccessInFlight& operator[](AccessIndex index) { return entries_[index]; }
  simt::MemoryAccess& kept(AccessIndex index) {
    return shared_.kept_accesses[*entries_[index].kept];
  }

  AccessIndex open(const AccessInFlight& access) {
    const AccessIndex index = entries_.take();
    entries_[index] = access;
    return index;
  }
  void keep(AccessIndex index, const simt::MemoryAccess& access) {
    entries_[index].kept = shared_.kept_accesses.take();
    kept(index).copy_used(access);
  }
  /// For an access that never had an open line.
  void discard(AccessIndex index) { entries_.give_back(index); }

  void close_line(AccessIndex index, Cycle done) {
    AccessInFlight& access = entries_[index];
    access.done = std::max(access.done, done);
    if (--access.open_lines > 0) return;
    entries_.give_back(index);
    listener_.on_access_done(index, access, access.kept ? &kept(index) : nullptr);
    if (access.kept) shared_.kept_accesses.give_back(*access.kept);
  }
  void note_remote_write(AccessIndex index) {
    if (!std::exchange(entries_[index].writes_remotely, true))
      listener_.on_remote_write(entries_[index]);
  }
  void unpark_line(AccessIndex index) {
    if (--entries_[index].parked_lines > 0) return;
    --shared_.counters.parked_accesses;
    listener_.on_access_unparked(entries_[index]);
  }
  void report_fault(AccessIndex index, simt::LaneMask lanes, FaultKind kind,
                    std::string_view reason) {
    const auto lane = static_cast<unsigned>(std::countr_zero(lanes));
    listener_.on_access_fault(entries_[index].warp, kept(index), lane, kind, reason);
  }

 private:
  SharedParts& shared_;
  AccessListener& listener_;
  Pool<AccessInFlight> entries_;
};

}  // namespace uvasim::gpu
