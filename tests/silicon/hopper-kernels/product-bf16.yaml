# BM=64, BN=128, BK=32, TYPE=bfloat16, num_warps=4
name: product-bf16
modules: [product-bf16.ptx]
buffers:
  a: {type: f16, count: 1048576, memory: gpu0, fill: {random: 97, min: -1, max: 1}}
  b: {type: f16, count: 1048576, memory: gpu0, fill: {random: 98, min: -1, max: 1}}
  z: {type: f32, count: 1048576, memory: gpu0, fill: 0}
steps:
  - launch: {name: run, kernel: product, registers: 123, grid: [16, 8], block: 128, shared: 32768, args: [a, b, z, 1024, 1024, 0, 0]}
  - expect: {buffer: z, crc32: 0x2d665029}
