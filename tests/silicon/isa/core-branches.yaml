modules: [core-branches.ptx]
buffers:
  out: {type: u32, count: 2816, memory: gpu0}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
  each_any32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/each_any32_2.npy}}
steps:
  - launch: {kernel: predicated, grid: 1, block: 256, args: [out + 0, each_any32]}
  - launch: {kernel: nested_branches, grid: 1, block: 256, args: [out + 1024, each_any32_2]}
  - launch: {kernel: bra_uni, grid: 1, block: 256, args: [out + 3072, each_any32]}
  - launch: {kernel: loop_per_lane, grid: 1, block: 256, args: [out + 4096, each_any32_2]}
  - launch: {kernel: loop_nested_break_continue, grid: 1, block: 256, args: [out + 6144, each_any32_2]}
  - launch: {kernel: loop_two_entries, grid: 1, block: 256, args: [out + 7168, each_any32_2]}
  - launch: {kernel: exit_warps_before_barrier, grid: 1, block: 256, args: [out + 8192, each_any32]}
  - launch: {kernel: exit_lanes_before_barrier, grid: 1, block: 256, args: [out + 9216, each_any32]}
  - launch: {kernel: brx_idx, grid: 1, block: 256, args: [out + 10240, each_any32_2]}
  - expect: {buffer: out, file: expected/core-branches.npy}
