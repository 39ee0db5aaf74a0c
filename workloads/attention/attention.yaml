name: Attention
description: Triton's attention for Hopper, which reads keys and values by TMA and multiplies by wgmma
params:
  n: 1024       # tokens, rounded up to 64
  heads: 16
  queries: 128  # of each head, a multiple of 64
  length: 64 * ceil(n / 64)
modules: [attention.ptx]
buffers:
  q: {type: f16, count: heads * queries * 64, fill: {random: 1, min: -1, max: 1}}
  k: {type: f16, count: heads * length * 64, fill: {random: 2, min: -1, max: 1}}
  v: {type: f16, count: heads * length * 64, fill: &row [1, -2, 0.5, 3, -1, 2, 0.25, -3]}
  z: {type: f32, count: heads * queries * 64}
  maps: {size: heads * queries / 64 * 256, memory: gpu0}  # where each block builds two tensor maps
  wanted: {type: f32, count: heads * queries * 64, memory: pageable, fill: *row}
steps:
  - launch:
      {name: attend, kernel: attention, grid: [queries / 64, heads], block: 128, registers: 106,
       shared: 40992, args: [q, k, v, z, queries, length, 0.18, maps, 0]}
  - host: {name: use, read: z}
  - expect: {buffer: z, equals: wanted, rtol: 1.0e-3}  # a weighted mean of rows that are all alike
