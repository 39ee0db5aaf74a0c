modules: [ext-wmma-f32.ptx]
buffers:
  out: {type: u32, count: 12288, memory: gpu0}
  each_f16wholex2_4_f32whole_2: {type: u32, count: 1536, memory: gpu0, fill: {file: inputs/each_f16wholex2_4_f32whole_2.npy}}
  each_bf16wholex2_4_f32whole_2: {type: u32, count: 1536, memory: gpu0, fill: {file: inputs/each_bf16wholex2_4_f32whole_2.npy}}
  each_f32whole_6: {type: u32, count: 1536, memory: gpu0, fill: {file: inputs/each_f32whole_6.npy}}
steps:
  - launch: {kernel: wmma_mma_sync_aligned_row_col_m16n16k16_f32_f32, grid: 1, block: 256, args: [out + 0, each_f16wholex2_4_f32whole_2]}
  - launch: {kernel: wmma_mma_sync_aligned_col_row_m16n16k16_f32_f32, grid: 1, block: 256, args: [out + 8192, each_f16wholex2_4_f32whole_2]}
  - launch: {kernel: wmma_mma_sync_aligned_row_col_m32n8k16_f32_f32, grid: 1, block: 256, args: [out + 16384, each_f16wholex2_4_f32whole_2]}
  - launch: {kernel: wmma_mma_sync_aligned_row_col_m8n32k16_f32_f32, grid: 1, block: 256, args: [out + 24576, each_f16wholex2_4_f32whole_2]}
  - launch: {kernel: wmma_mma_sync_aligned_row_col_m16n16k16_f32_bf16_bf16_f32, grid: 1, block: 256, args: [out + 32768, each_bf16wholex2_4_f32whole_2]}
  - launch: {kernel: wmma_mma_sync_aligned_row_col_m16n16k8_f32_tf32_tf32_f32, grid: 1, block: 256, args: [out + 40960, each_f32whole_6]}
  - expect: {buffer: out, file: expected/ext-wmma-f32.npy}
