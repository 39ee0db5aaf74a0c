modules: [ext-wmma-s32.ptx]
buffers:
  out: {type: s32, count: 2048, memory: gpu0}
  each_any32_4_sum_2: {type: u32, count: 1536, memory: gpu0, fill: {file: inputs/each_any32_4_sum_2.npy}}
steps:
  - launch: {kernel: wmma_mma_sync_aligned_row_col_m16n16k16_s32_s8_s8_s32, grid: 1, block: 256, args: [out + 0, each_any32_4_sum_2]}
  - expect: {buffer: out, file: expected/ext-wmma-s32.npy}
