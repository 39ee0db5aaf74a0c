modules: [ext-mma-u32.ptx]
buffers:
  out: {type: u32, count: 3584, memory: gpu0}
  each_any32_2_sum_2: {type: u32, count: 1024, memory: gpu0, fill: {file: inputs/each_any32_2_sum_2.npy}}
  each_any32_3_sum_4: {type: u32, count: 1792, memory: gpu0, fill: {file: inputs/each_any32_3_sum_4.npy}}
  each_any32_6_sum_4: {type: u32, count: 2560, memory: gpu0, fill: {file: inputs/each_any32_6_sum_4.npy}}
steps:
  - launch: {kernel: mma_sync_aligned_m8n8k16_row_col_s32_s8_s8_s32, grid: 1, block: 256, args: [out + 0, each_any32_2_sum_2]}
  - launch: {kernel: mma_sync_aligned_m16n8k16_row_col_s32_s8_s8_s32, grid: 1, block: 256, args: [out + 2048, each_any32_3_sum_4]}
  - launch: {kernel: mma_sync_aligned_m16n8k32_row_col_s32_s8_s8_s32, grid: 1, block: 256, args: [out + 6144, each_any32_6_sum_4]}
  - launch: {kernel: mma_sync_aligned_m16n8k32_row_col_s32_u8_s8_s32, grid: 1, block: 256, args: [out + 10240, each_any32_6_sum_4]}
  - expect: {buffer: out, file: expected/ext-mma-u32.npy}
