# num_warps=4, num_stages=2
name: mapped-attention
modules: [../../../workloads/attention/attention.ptx]
buffers:
  q: {type: f16, count: 524288, memory: gpu0, fill: {random: 113, min: -1, max: 1}}
  k: {type: f16, count: 4194304, memory: gpu0, fill: {random: 107, min: -1, max: 1}}
  v: {type: f16, count: 4194304, memory: gpu0, fill: {random: 118, min: -1, max: 1}}
  z: {type: f32, count: 524288, memory: gpu0, fill: 0}
  scratch: {size: 32768, memory: gpu0}
steps:
  - launch: {name: run, kernel: attention, registers: 106, grid: [2, 64], block: 128, shared: 40992, args: [q, k, v, z, 128, 1024, 0.18, scratch, 0]}
  - expect: {buffer: z, file: expected/mapped-attention.npy, atol: 2.0e-5}
