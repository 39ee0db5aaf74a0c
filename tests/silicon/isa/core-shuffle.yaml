modules: [core-shuffle.ptx]
buffers:
  out: {type: u32, count: 10752, memory: gpu0}
  each_any32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/each_any32_2.npy}}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: shfl_sync_up_b32, grid: 1, block: 256, args: [out + 0, each_any32_2]}
  - launch: {kernel: shfl_sync_up_b32_per_lane, grid: 1, block: 256, args: [out + 1024, each_any32_2]}
  - launch: {kernel: shfl_sync_up_b32_width8, grid: 1, block: 256, args: [out + 3072, each_any32_2]}
  - launch: {kernel: shfl_sync_up_b32_clamp, grid: 1, block: 256, args: [out + 5120, each_any32_2]}
  - launch: {kernel: shfl_sync_up_b32_width16_clamp, grid: 1, block: 256, args: [out + 7168, each_any32_2]}
  - launch: {kernel: shfl_sync_up_b32_halves, grid: 1, block: 256, args: [out + 9216, each_any32_2]}
  - launch: {kernel: shfl_sync_down_b32, grid: 1, block: 256, args: [out + 10240, each_any32_2]}
  - launch: {kernel: shfl_sync_down_b32_per_lane, grid: 1, block: 256, args: [out + 11264, each_any32_2]}
  - launch: {kernel: shfl_sync_down_b32_width8, grid: 1, block: 256, args: [out + 13312, each_any32_2]}
  - launch: {kernel: shfl_sync_down_b32_clamp, grid: 1, block: 256, args: [out + 15360, each_any32_2]}
  - launch: {kernel: shfl_sync_down_b32_width16_clamp, grid: 1, block: 256, args: [out + 17408, each_any32_2]}
  - launch: {kernel: shfl_sync_down_b32_halves, grid: 1, block: 256, args: [out + 19456, each_any32_2]}
  - launch: {kernel: shfl_sync_bfly_b32, grid: 1, block: 256, args: [out + 20480, each_any32_2]}
  - launch: {kernel: shfl_sync_bfly_b32_per_lane, grid: 1, block: 256, args: [out + 21504, each_any32_2]}
  - launch: {kernel: shfl_sync_bfly_b32_width8, grid: 1, block: 256, args: [out + 23552, each_any32_2]}
  - launch: {kernel: shfl_sync_bfly_b32_clamp, grid: 1, block: 256, args: [out + 25600, each_any32_2]}
  - launch: {kernel: shfl_sync_bfly_b32_width16_clamp, grid: 1, block: 256, args: [out + 27648, each_any32_2]}
  - launch: {kernel: shfl_sync_bfly_b32_halves, grid: 1, block: 256, args: [out + 29696, each_any32_2]}
  - launch: {kernel: shfl_sync_idx_b32, grid: 1, block: 256, args: [out + 30720, each_any32_2]}
  - launch: {kernel: shfl_sync_idx_b32_per_lane, grid: 1, block: 256, args: [out + 31744, each_any32_2]}
  - launch: {kernel: shfl_sync_idx_b32_width8, grid: 1, block: 256, args: [out + 33792, each_any32_2]}
  - launch: {kernel: shfl_sync_idx_b32_clamp, grid: 1, block: 256, args: [out + 35840, each_any32_2]}
  - launch: {kernel: shfl_sync_idx_b32_width16_clamp, grid: 1, block: 256, args: [out + 37888, each_any32_2]}
  - launch: {kernel: shfl_sync_idx_b32_halves, grid: 1, block: 256, args: [out + 39936, each_any32_2]}
  - launch: {kernel: shfl_sync_bfly_b32_odd_lanes, grid: 1, block: 256, args: [out + 40960, each_any32]}
  - launch: {kernel: shfl_sync_in_place, grid: 1, block: 256, args: [out + 41984, each_any32]}
  - expect: {buffer: out, file: expected/core-shuffle.npy}
