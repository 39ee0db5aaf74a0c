# BM=128, BN=128, BK=64, ROLES=False, num_warps=4, num_stages=3
name: mapped-large
modules: [mapped-large.ptx]
buffers:
  a: {type: f16, count: 4194304, memory: gpu0, fill: {random: 97, min: -1, max: 1}}
  b: {type: f16, count: 4194304, memory: gpu0, fill: {random: 98, min: -1, max: 1}}
  z: {type: f32, count: 4194304, memory: gpu0, fill: 0}
  scratch: {size: 98304, memory: gpu0}
steps:
  - launch: {name: run, kernel: mapped_product, registers: 154, grid: [16, 16], block: 128, shared: 163864, args: [a, b, z, 2048, 2048, scratch, 0]}
  - expect: {buffer: z, crc32: 0xff163cb8}
