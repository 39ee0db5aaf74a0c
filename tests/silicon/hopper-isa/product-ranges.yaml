name: wgmma on subnormal, huge and special values
modules: [products.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  d0: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d1: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d2: {type: f16, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d3: {type: f16, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d4: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d5: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d6: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d7: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d8: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d9: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d10: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d11: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d12: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1, max: 1}}
  d13: {type: f32, count: 1536, memory: gpu0, fill: {random: 2, min: -1000000, max: 1000000}}
steps:
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d0, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d0, crc32: 0xc15fc58d}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d1, in, 0x87ff87ff, 0x0, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d1, crc32: 0x6ca984c7}
  - launch: {kernel: n24_f16_f16, grid: 1, block: 128, shared: 32768, args: [d2, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d2, crc32: 0x639244e1}
  - launch: {kernel: n24_f16_f16, grid: 1, block: 128, shared: 32768, args: [d3, in, 0x9fff9fff, 0x0, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d3, crc32: 0xf59533cc}
  - launch: {kernel: n24_f32_bf16, grid: 1, block: 128, shared: 32768, args: [d4, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d4, crc32: 0xe5471880}
  - launch: {kernel: n24_f32_bf16, grid: 1, block: 128, shared: 32768, args: [d5, in, 0x9fff9fff, 0x0, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d5, crc32: 0x67d0b2c3}
  - launch: {kernel: n24_f32_bf16, grid: 1, block: 128, shared: 32768, args: [d6, in, 0x83ff83ff, 0x1c001c00, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d6, crc32: 0x0978f0c7}
  - launch: {kernel: n24_f32_tf32, grid: 1, block: 128, shared: 32768, args: [d7, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d7, crc32: 0x248b2b39}
  - launch: {kernel: n24_f32_e4m3, grid: 1, block: 128, shared: 32768, args: [d8, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d8, crc32: 0x4b3bfc55}
  - launch: {kernel: n24_f32_e4m3, grid: 1, block: 128, shared: 32768, args: [d9, in, 0x8f8f8f8f, 0x0, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d9, crc32: 0xe3d7f0e8}
  - launch: {kernel: n24_f32_e5m2, grid: 1, block: 128, shared: 32768, args: [d10, in, 0xffffffff, 0x0, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d10, crc32: 0x0f8238d8}
  - launch: {kernel: n24_f32_e5m2, grid: 1, block: 128, shared: 32768, args: [d11, in, 0x87878787, 0x0, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d11, crc32: 0xcb008e30}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d12, in, 0x80008000, 0x0, 0x2000080000, 0x2000080200, 0]}
  - expect: {buffer: d12, crc32: 0xcafec33f}
  - launch: {kernel: n24_f32_f16, grid: 1, block: 128, shared: 32768, args: [d13, in, 0x8fff8fff, 0x30003000, 0x2000080000, 0x2000080200, 1]}
  - expect: {buffer: d13, crc32: 0xc9d162dc}
