modules: [core-approx-ex2.ptx]
buffers:
  out: {type: f32, count: 512, memory: gpu0}
  in_f32power: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32power.npy}}
steps:
  - launch: {kernel: ex2_approx_f32, grid: 1, block: 256, args: [out + 0, in_f32power]}
  - launch: {kernel: ex2_approx_ftz_f32, grid: 1, block: 256, args: [out + 1024, in_f32power]}
  - expect: {buffer: out, file: expected/core-approx-ex2.npy, rtol: 2.3841858e-07, atol: 2.8025969e-45}
