modules: [ext-mma-f32.ptx]
buffers:
  out: {type: u32, count: 8192, memory: gpu0}
  each_f16wholex2_3_f32whole_4: {type: u32, count: 1792, memory: gpu0, fill: {file: inputs/each_f16wholex2_3_f32whole_4.npy}}
  each_f16wholex2_6_f32whole_4: {type: u32, count: 2560, memory: gpu0, fill: {file: inputs/each_f16wholex2_6_f32whole_4.npy}}
  each_f16wholex2_5: {type: u32, count: 1280, memory: gpu0, fill: {file: inputs/each_f16wholex2_5.npy}}
  each_f16wholex2_8: {type: u32, count: 2048, memory: gpu0, fill: {file: inputs/each_f16wholex2_8.npy}}
  each_bf16wholex2_3_f32whole_4: {type: u32, count: 1792, memory: gpu0, fill: {file: inputs/each_bf16wholex2_3_f32whole_4.npy}}
  each_bf16wholex2_6_f32whole_4: {type: u32, count: 2560, memory: gpu0, fill: {file: inputs/each_bf16wholex2_6_f32whole_4.npy}}
  each_f32whole_7: {type: u32, count: 1792, memory: gpu0, fill: {file: inputs/each_f32whole_7.npy}}
  each_f32whole_10: {type: u32, count: 2560, memory: gpu0, fill: {file: inputs/each_f32whole_10.npy}}
steps:
  - launch: {kernel: mma_sync_aligned_m16n8k8_row_col_f32_f16_f16_f32, grid: 1, block: 256, args: [out + 0, each_f16wholex2_3_f32whole_4]}
  - launch: {kernel: mma_sync_aligned_m16n8k16_row_col_f32_f16_f16_f32, grid: 1, block: 256, args: [out + 4096, each_f16wholex2_6_f32whole_4]}
  - launch: {kernel: mma_sync_aligned_m16n8k8_row_col_f16_f16_f16_f16, grid: 1, block: 256, args: [out + 8192, each_f16wholex2_5]}
  - launch: {kernel: mma_sync_aligned_m16n8k16_row_col_f16_f16_f16_f16, grid: 1, block: 256, args: [out + 12288, each_f16wholex2_8]}
  - launch: {kernel: mma_sync_aligned_m16n8k8_row_col_f32_bf16_bf16_f32, grid: 1, block: 256, args: [out + 16384, each_bf16wholex2_3_f32whole_4]}
  - launch: {kernel: mma_sync_aligned_m16n8k16_row_col_f32_bf16_bf16_f32, grid: 1, block: 256, args: [out + 20480, each_bf16wholex2_6_f32whole_4]}
  - launch: {kernel: mma_sync_aligned_m16n8k4_row_col_f32_tf32_tf32_f32, grid: 1, block: 256, args: [out + 24576, each_f32whole_7]}
  - launch: {kernel: mma_sync_aligned_m16n8k8_row_col_f32_tf32_tf32_f32, grid: 1, block: 256, args: [out + 28672, each_f32whole_10]}
  - expect: {buffer: out, file: expected/ext-mma-f32.npy}
