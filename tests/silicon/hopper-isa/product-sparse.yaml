name: Sparse wgmma
modules: [products.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  d0: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d1: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d2: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d3: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d4: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d5: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d6: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d7: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d8: {type: s32, count: 512, memory: gpu0, fill: {random: 2, min: 2147400000, max: 2147483647}}
  d9: {type: s32, count: 512, memory: gpu0, fill: {random: 2, min: 2147400000, max: 2147483647}}
steps:
  - launch: {kernel: n8_f32_f16_sparse0, grid: 1, block: 128, shared: 32768, args: [d0, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d0, crc32: 0xddd41004}
  - launch: {kernel: n8_f32_f16_reg_sparse1, grid: 1, block: 128, shared: 32768, args: [d1, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d1, crc32: 0x303112c7}
  - launch: {kernel: n8_f32_f16_sparse0, grid: 1, block: 128, shared: 32768, args: [d2, in, 0x8fff8fff, 0x30003000, 0x4000004000010000, 0x4000004000010400, 1]}
  - expect: {buffer: d2, crc32: 0x688c20ac}
  - launch: {kernel: n8_f32_f16_sparse0, grid: 1, block: 128, shared: 32768, args: [d3, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0xc000001000400400, 1]}
  - expect: {buffer: d3, crc32: 0x96394625}
  - launch: {kernel: n8_f32_bf16_ta_tb_sparse0, grid: 1, block: 128, shared: 32768, args: [d4, in, 0x83ff83ff, 0x3c003c00, 0x4000004000800000, 0x4000004001000400, 1]}
  - expect: {buffer: d4, crc32: 0x63f0d31e}
  - launch: {kernel: n8_f32_tf32_sparse0, grid: 1, block: 128, shared: 32768, args: [d5, in, 0x83ffffff, 0x3c000000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d5, crc32: 0x21f31b76}
  - launch: {kernel: n8_f32_tf32_reg_sparse1, grid: 1, block: 128, shared: 32768, args: [d6, in, 0x83ffffff, 0x3c000000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d6, crc32: 0x09bc2401}
  - launch: {kernel: n8_f32_e4m3_sparse0, grid: 1, block: 128, shared: 32768, args: [d7, in, 0xb7b7b7b7, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d7, crc32: 0x108961dc}
  - launch: {kernel: n8_s32_s8_sparse0, grid: 1, block: 128, shared: 32768, args: [d8, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d8, crc32: 0xfc1376e6}
  - launch: {kernel: n8_s32_s8_reg_sparse0, grid: 1, block: 128, shared: 32768, args: [d9, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d9, crc32: 0xf67749d6}
