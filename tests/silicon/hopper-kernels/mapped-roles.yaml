# BM=128, BN=128, BK=64, ROLES=True, num_warps=4, num_stages=3
name: mapped-roles
modules: [mapped-roles.ptx]
buffers:
  a: {type: f16, count: 2097152, memory: gpu0, fill: {random: 97, min: -1, max: 1}}
  b: {type: f16, count: 2097152, memory: gpu0, fill: {random: 98, min: -1, max: 1}}
  z: {type: f32, count: 1048576, memory: gpu0, fill: 0}
  scratch: {size: 32768, memory: gpu0}
steps:
  - launch: {name: run, kernel: mapped_product, registers: 168, grid: [8, 8], block: 384, shared: 164312, args: [a, b, z, 1024, 2048, scratch, 0]}
  - expect: {buffer: z, crc32: 0x00f9f116}
