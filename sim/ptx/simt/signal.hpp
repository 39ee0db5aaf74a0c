#pragma once

#include <cstdint>

#include "sim/ptx/simt/memory_access.hpp"

namespace uvasim::simt {

/// A time of the caller's. The interpreter only keeps these, and gives back the latest.
using TimeStamp = std::int64_t;

/// The terms on which a warp carries out a Stop::signal.
struct Moment {
  TimeStamp now = 0;
  TimeStamp at_peers = 0;    // when another block of the cluster would learn of it
  TimeStamp at_cluster = 0;  // when an arrival would count at the cluster's barrier
  bool may_suspend = false;
  bool has_open_writes = false;  // which others must be able to see before the warp tells them
};

/// What became of an instruction that tells other threads or the SM's engines, or waits for them.
struct Signal {
  enum class Kind : std::uint8_t {
    done,
    // After these two it is to be carried out again:
    too_early,  // once the warp's writes are over
    suspended,  // once `*changes` differs, or after a while without `may_suspend`
    fault,
    copies,       // the warp has started `count` bulk copies, which may join its open group
    copy_groups,  // it commits them or waits for them
    copy_reads,   // it waits only until they have read their sources
    product,      // it has started one of `count` steps, each for eight columns
    product_groups,
  };

  Kind kind = Kind::done;
  CopyGroups groups;
  std::uint32_t count = 0;
  bool is_of_tensor = false;
  TimeStamp ready = 0;  // of what it has waited for
  const std::uint64_t* changes = nullptr;
};

}  // namespace uvasim::simt
