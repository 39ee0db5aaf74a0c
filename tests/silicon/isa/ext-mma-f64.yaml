modules: [ext-mma-f64.ptx]
buffers:
  out: {type: u64, count: 2560, memory: gpu0}
  each_f64whole_4: {type: u64, count: 1024, memory: gpu0, fill: {file: inputs/each_f64whole_4.npy}}
  each_f64whole_7: {type: u64, count: 1792, memory: gpu0, fill: {file: inputs/each_f64whole_7.npy}}
  each_f64whole_10: {type: u64, count: 2560, memory: gpu0, fill: {file: inputs/each_f64whole_10.npy}}
steps:
  - launch: {kernel: mma_sync_aligned_m8n8k4_row_col_f64_f64_f64_f64, grid: 1, block: 256, args: [out + 0, each_f64whole_4]}
  - launch: {kernel: mma_sync_aligned_m16n8k4_row_col_f64_f64_f64_f64, grid: 1, block: 256, args: [out + 4096, each_f64whole_7]}
  - launch: {kernel: mma_sync_aligned_m16n8k8_row_col_f64_f64_f64_f64, grid: 1, block: 256, args: [out + 12288, each_f64whole_10]}
  - expect: {buffer: out, file: expected/ext-mma-f64.npy}
