# BM=128, BN=256, BK=64, TYPE=float16, num_warps=8, num_stages=3
name: product-large
modules: [product-large.ptx]
buffers:
  a: {type: f16, count: 4194304, memory: gpu0, fill: {random: 97, min: -1, max: 1}}
  b: {type: f16, count: 4194304, memory: gpu0, fill: {random: 98, min: -1, max: 1}}
  z: {type: f32, count: 4194304, memory: gpu0, fill: 0}
steps:
  - launch: {name: run, kernel: product, registers: 188, grid: [16, 8], block: 256, shared: 147456, args: [a, b, z, 2048, 2048, 0, 0]}
  - expect: {buffer: z, crc32: 0xff163cb8}
