modules: [ext-matrix-moves.ptx]
buffers:
  out: {type: u32, count: 9984, memory: gpu0}
  each_any32_8: {type: u32, count: 2048, memory: gpu0, fill: {file: inputs/each_any32_8.npy}}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: ldmatrix_sync_aligned_m8n8_x1_shared_b16, grid: 1, block: 256, args: [out + 0, each_any32_8]}
  - launch: {kernel: stmatrix_sync_aligned_m8n8_x1_shared_b16, grid: 1, block: 256, args: [out + 1024, each_any32_8]}
  - launch: {kernel: ldmatrix_sync_aligned_m8n8_x1_trans_shared_b16, grid: 1, block: 256, args: [out + 5120, each_any32_8]}
  - launch: {kernel: stmatrix_sync_aligned_m8n8_x1_trans_shared_b16, grid: 1, block: 256, args: [out + 6144, each_any32_8]}
  - launch: {kernel: ldmatrix_sync_aligned_m8n8_x2_shared_b16, grid: 1, block: 256, args: [out + 10240, each_any32_8]}
  - launch: {kernel: stmatrix_sync_aligned_m8n8_x2_shared_b16, grid: 1, block: 256, args: [out + 12288, each_any32_8]}
  - launch: {kernel: ldmatrix_sync_aligned_m8n8_x2_trans_shared_b16, grid: 1, block: 256, args: [out + 16384, each_any32_8]}
  - launch: {kernel: stmatrix_sync_aligned_m8n8_x2_trans_shared_b16, grid: 1, block: 256, args: [out + 18432, each_any32_8]}
  - launch: {kernel: ldmatrix_sync_aligned_m8n8_x4_shared_b16, grid: 1, block: 256, args: [out + 22528, each_any32_8]}
  - launch: {kernel: stmatrix_sync_aligned_m8n8_x4_shared_b16, grid: 1, block: 256, args: [out + 26624, each_any32_8]}
  - launch: {kernel: ldmatrix_sync_aligned_m8n8_x4_trans_shared_b16, grid: 1, block: 256, args: [out + 30720, each_any32_8]}
  - launch: {kernel: stmatrix_sync_aligned_m8n8_x4_trans_shared_b16, grid: 1, block: 256, args: [out + 34816, each_any32_8]}
  - launch: {kernel: movmatrix_sync_aligned_m8n8_trans_b16, grid: 1, block: 256, args: [out + 38912, each_any32]}
  - expect: {buffer: out, file: expected/ext-matrix-moves.npy}
