name: Each type of wgmma
modules: [products.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  d0: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d1: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d2: {type: f32, count: 16384, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d3: {type: f16, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d4: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d5: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d6: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d7: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d8: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d9: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d10: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d11: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d12: {type: f16, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d13: {type: f32, count: 512, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d14: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d15: {type: s32, count: 1536, memory: gpu0, fill: {random: 2, min: 2147400000, max: 2147483647}}
  d16: {type: s32, count: 512, memory: gpu0, fill: {random: 2, min: 2147400000, max: 2147483647}}
  d17: {type: s32, count: 512, memory: gpu0, fill: {random: 2, min: 2147400000, max: 2147483647}}
  d18: {type: s32, count: 512, memory: gpu0, fill: {random: 2, min: 2147400000, max: 2147483647}}
steps:
  - launch: {kernel: n8_f32_f16, grid: 1, block: 128, shared: 32768, args: [d0, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d0, crc32: 0xba779777}
  - launch: {kernel: n8_f32_f16, grid: 1, block: 128, shared: 32768, args: [d1, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d1, crc32: 0x4be9e0e1}
  - launch: {kernel: n256_f32_f16, grid: 1, block: 128, shared: 32768, args: [d2, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d2, crc32: 0xaae76aae}
  - launch: {kernel: n24_f16_f16, grid: 1, block: 128, shared: 32768, args: [d3, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d3, crc32: 0x80bc1115}
  - launch: {kernel: n24_f32_f16_reg, grid: 1, block: 128, shared: 32768, args: [d4, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d4, crc32: 0x3b3e3b95}
  - launch: {kernel: n8_f32_f16_nega, grid: 1, block: 128, shared: 32768, args: [d5, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d5, crc32: 0x009c5e9b}
  - launch: {kernel: n8_f32_f16_reg_negb, grid: 1, block: 128, shared: 32768, args: [d6, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d6, crc32: 0x427248fe}
  - launch: {kernel: n24_f32_bf16, grid: 1, block: 128, shared: 32768, args: [d7, in, 0x83ff83ff, 0x3c003c00, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d7, crc32: 0xa8ea8f4a}
  - launch: {kernel: n24_f32_tf32, grid: 1, block: 128, shared: 32768, args: [d8, in, 0x83ffffff, 0x3c000000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d8, crc32: 0x19c6cccd}
  - launch: {kernel: n8_f32_tf32_reg, grid: 1, block: 128, shared: 32768, args: [d9, in, 0x83ffffff, 0x3c000000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d9, crc32: 0x4d3e78e2}
  - launch: {kernel: n24_f32_e4m3, grid: 1, block: 128, shared: 32768, args: [d10, in, 0xb7b7b7b7, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d10, crc32: 0xb0876462}
  - launch: {kernel: n24_f32_e4m3, grid: 1, block: 128, shared: 32768, args: [d11, in, 0xb7b7b7b7, 0x0, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d11, crc32: 0xbf87cc45}
  - launch: {kernel: n24_f16_e4m3, grid: 1, block: 128, shared: 32768, args: [d12, in, 0xb7b7b7b7, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d12, crc32: 0xe6dc1830}
  - launch: {kernel: n8_f32_e5m2_e4m3_reg, grid: 1, block: 128, shared: 32768, args: [d13, in, 0xb7b7b7b7, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d13, crc32: 0x781419c3}
  - launch: {kernel: n24_f32_e5m2, grid: 1, block: 128, shared: 32768, args: [d14, in, 0x8f8f8f8f, 0x30303030, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d14, crc32: 0x43b246dc}
  - launch: {kernel: n24_s32_s8, grid: 1, block: 128, shared: 32768, args: [d15, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d15, crc32: 0x2aaaf1cf}
  - launch: {kernel: n8_s32_u8_s8_reg_sat, grid: 1, block: 128, shared: 32768, args: [d16, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d16, crc32: 0xd96bb86c}
  - launch: {kernel: n8_s32_b1, grid: 1, block: 128, shared: 32768, args: [d17, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d17, crc32: 0x09bb4ea5}
  - launch: {kernel: n8_s32_b1_reg, grid: 1, block: 128, shared: 32768, args: [d18, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d18, crc32: 0xdeae9543}
