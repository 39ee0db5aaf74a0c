# BM=128, BN=64, BK=128, TYPE=int8, num_warps=4, num_stages=4
name: product-int8
modules: [product-int8.ptx]
buffers:
  a: {type: s8, count: 4194304, memory: gpu0, fill: {random: 97, min: -100, max: 100}}
  b: {type: s8, count: 4194304, memory: gpu0, fill: {random: 98, min: -100, max: 100}}
  z: {type: f32, count: 1048576, memory: gpu0, fill: 0}
steps:
  - launch: {name: run, kernel: product, registers: 119, grid: [8, 16], block: 128, shared: 98304, args: [a, b, z, 1024, 4096, 0, 0]}
  - expect: {buffer: z, crc32: 0xd02a7a89}
