# BM=128, BN=128, BK=64, ROLES=False, num_warps=4, num_ctas=2
name: mapped-pairs
modules: [mapped-pairs.ptx]
buffers:
  a: {type: f16, count: 1048576, memory: gpu0, fill: {random: 97, min: -1, max: 1}}
  b: {type: f16, count: 1048576, memory: gpu0, fill: {random: 98, min: -1, max: 1}}
  z: {type: f32, count: 1048576, memory: gpu0, fill: 0}
  scratch: {size: 49152, memory: gpu0}
steps:
  - launch: {name: run, kernel: mapped_product, registers: 90, grid: [16, 8], cluster: 2, block: 128, shared: 106520, args: [a, b, z, 1024, 1024, scratch, 0]}
  - expect: {buffer: z, crc32: 0x683fb0e9}
