# BM=64, BN=64, BK=32, TYPE=float32, num_warps=4
name: product-tf32
modules: [product-tf32.ptx]
buffers:
  a: {type: f32, count: 1048576, memory: gpu0, fill: {random: 97, min: -1, max: 1}}
  b: {type: f32, count: 1048576, memory: gpu0, fill: {random: 98, min: -1, max: 1}}
  z: {type: f32, count: 1048576, memory: gpu0, fill: 0}
steps:
  - launch: {name: run, kernel: product, registers: 64, grid: [16, 16], block: 128, shared: 49152, args: [a, b, z, 1024, 1024, 0, 0]}
  - expect: {buffer: z, crc32: 0xbfc6591c}
