modules: [ext-wmma-f16.ptx]
buffers:
  out: {type: u16, count: 2048, memory: gpu0}
  each_f16wholex2_6: {type: u32, count: 1536, memory: gpu0, fill: {file: inputs/each_f16wholex2_6.npy}}
steps:
  - launch: {kernel: wmma_mma_sync_aligned_row_row_m16n16k16_f16_f16, grid: 1, block: 256, args: [out + 0, each_f16wholex2_6]}
  - expect: {buffer: out, file: expected/ext-wmma-f16.npy}
