name: Where attention's keys and values lie
description: Two passes of attention over keys and values that the design places
platform: h100-pcie5
design: uva-pinned
params:
  length: 512   # tokens
  heads: 32
  queries: 64   # of each head; every 64 of them read all its keys and values
modules: [../../attention/attention.ptx]
buffers:
  q: {type: f16, count: heads * queries * 64, memory: gpu0, fill: {random: 1, min: -1, max: 1}}
  k: {type: f16, count: heads * length * 64, fill: {random: 2, min: -1, max: 1}}
  v: {type: f16, count: heads * length * 64, fill: 0.5}
  z: {type: f32, count: heads * queries * 64, memory: gpu0}
  maps: {size: heads * queries / 64 * 256, memory: gpu0}
steps:
  - repeat:
      times: 2
      steps:
        - launch:
            {name: attend, kernel: attention, grid: [queries / 64, heads], block: 128,
             registers: 106, shared: 40992, args: [q, k, v, z, queries, length, 0.18, maps, 0]}
  - expect: {buffer: z, values: [0.5, 0.5, 0.5, 0.5], rtol: 1.0e-3}
