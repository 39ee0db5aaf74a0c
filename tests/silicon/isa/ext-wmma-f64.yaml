modules: [ext-wmma-f64.ptx]
buffers:
  out: {type: u64, count: 512, memory: gpu0}
  each_f64whole_6: {type: u64, count: 1536, memory: gpu0, fill: {file: inputs/each_f64whole_6.npy}}
steps:
  - launch: {kernel: wmma_mma_sync_aligned_row_col_m8n8k4_f64_f64_f64_f64, grid: 1, block: 256, args: [out + 0, each_f64whole_6]}
  - expect: {buffer: out, file: expected/ext-wmma-f64.npy}
