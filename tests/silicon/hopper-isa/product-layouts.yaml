name: The layouts and swizzles of wgmma
modules: [products.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  d0: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d1: {type: f32, count: 16384, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d2: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d3: {type: f32, count: 16384, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d4: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d5: {type: f32, count: 16384, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d6: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d7: {type: f32, count: 16384, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d8: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d9: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d10: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d11: {type: s32, count: 1536, memory: gpu0, fill: {random: 2, min: 2147400000, max: 2147483647}}
steps:
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d0, in, 0x8fff8fff, 0x30003000, 0xc000001000010000, 0xc000002000010400, 1]}
  - expect: {buffer: d0, crc32: 0xf9c4e8db}
  - launch: {kernel: n256_f32_f16_ta_tb, grid: 1, block: 128, shared: 32768, args: [d1, in, 0x8fff8fff, 0x30003000, 0xc000001000400000, 0xc000001000200400, 1]}
  - expect: {buffer: d1, crc32: 0x63b24d73}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d2, in, 0x8fff8fff, 0x30003000, 0x8000002000010000, 0x8000004000010402, 1]}
  - expect: {buffer: d2, crc32: 0x7cffd228}
  - launch: {kernel: n256_f32_f16_ta_tb, grid: 1, block: 128, shared: 32768, args: [d3, in, 0x8fff8fff, 0x30003000, 0x8000002000800000, 0x8000002000400400, 1]}
  - expect: {buffer: d3, crc32: 0x99909dd3}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d4, in, 0x8fff8fff, 0x30003000, 0x4000004000010000, 0x4000008000010402, 1]}
  - expect: {buffer: d4, crc32: 0x4953194a}
  - launch: {kernel: n256_f32_f16_ta_tb, grid: 1, block: 128, shared: 32768, args: [d5, in, 0x8fff8fff, 0x30003000, 0x4000004001000000, 0x4000004000800400, 1]}
  - expect: {buffer: d5, crc32: 0xa1e8b30c}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d6, in, 0x8fff8fff, 0x30003000, 0x800400000, 0x1000800201, 1]}
  - expect: {buffer: d6, crc32: 0xf70254e9}
  - launch: {kernel: n256_f32_f16_ta_tb, grid: 1, block: 128, shared: 32768, args: [d7, in, 0x8fff8fff, 0x30003000, 0x800800000, 0x1000080200, 1]}
  - expect: {buffer: d7, crc32: 0x861da2d3}
  - launch: {kernel: n24_f32_bf16_reg_tb, grid: 1, block: 128, shared: 32768, args: [d8, in, 0x83ff83ff, 0x3c003c00, 0x2000080000, 0x4000004000800200, 1]}
  - expect: {buffer: d8, crc32: 0x46b9b600}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d9, in, 0x8fff8fff, 0x30003000, 0x4000004000010018, 0x400a004000010428, 1]}
  - expect: {buffer: d9, crc32: 0xe89afa66}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d10, in, 0x8fff8fff, 0x30003000, 0x8002002000010008, 0xc006001000010418, 1]}
  - expect: {buffer: d10, crc32: 0xc59d1ca8}
  - launch: {kernel: n24_s32_s8, grid: 1, block: 128, shared: 32768, args: [d11, in, 0xffffffff, 0x0, 0x4000004000010006, 0x8000002000010400, 1]}
  - expect: {buffer: d11, crc32: 0x5c17956b}
