#pragma once

#include "sim/base/result/result.hpp"

namespace uvasim::report {

inline Result sample_result() {
  return {
      .name = "Vector add",
      .platform = "h100-pcie5",
      .design = "uva",
      .time = 400us,
      .steps = {{"", 0, "copy", "a to gpu0", 0, true, 0, {}, 0us, 300us, 3 * MiB},
                {"add", 0, "launch", "vadd on gpu0", 0, false, 0, {}, 300us, 340us, 0},
                {"add", 1, "launch", "vadd on gpu0", 0, false, 0, {}, 340us, 400us, 0}},
      .expectations_held = 1,
      .buffers = {{"a", "mirrored", 3 * MiB, {{"cpu", 0x7f0000000000}, {"gpu0", 0x7f2000000000}}}},
      .breakdown = {{Activity::copy_to_device, 300us}, {Activity::kernel, 100us}},
      .links = {{"gpu0", "PCIe gen 5 x16 to root", 0, 3 * MiB, 0us, 200us}},
      .bottleneck = "The link to gpu0 sets the pace.",
      .stats = {{"gpu0.l2_tlb.hits", Counter{6}},
                {"gpu0.l2_tlb.merged", Counter{1}},
                {"gpu0.l2_tlb.misses", Counter{1}},
                {"gpu0.stall_ns", 1.5}},
  };
}

}  // namespace uvasim::report
