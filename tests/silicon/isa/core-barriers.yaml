modules: [core-barriers.ptx]
buffers:
  out: {type: u32, count: 2861, memory: gpu0}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: bar_sync, grid: 1, block: 256, args: [out + 0, each_any32]}
  - launch: {kernel: barrier_sync_aligned_counted, grid: 1, block: 256, args: [out + 1024, each_any32]}
  - launch: {kernel: bar_warp_sync, grid: 1, block: 256, args: [out + 2048, each_any32]}
  - launch: {kernel: bar_sync_named_halves, grid: 1, block: 256, args: [out + 3072, each_any32]}
  - launch: {kernel: bar_arrive, grid: 1, block: 256, args: [out + 4096, each_any32]}
  - launch: {kernel: barrier_sync_divergent, grid: 1, block: 256, args: [out + 5120, each_any32]}
  - launch: {kernel: bar_sync_loop, grid: 1, block: 256, args: [out + 6144, each_any32]}
  - launch: {kernel: bar_sync_short_warp, grid: 1, block: 45, args: [out + 7168, each_any32]}
  - launch: {kernel: bar_red_popc, grid: 1, block: 256, args: [out + 7348, each_any32]}
  - launch: {kernel: bar_red_and_named, grid: 1, block: 256, args: [out + 9396]}
  - launch: {kernel: bar_red_or_named, grid: 1, block: 256, args: [out + 10420]}
  - expect: {buffer: out, file: expected/core-barriers.npy}
