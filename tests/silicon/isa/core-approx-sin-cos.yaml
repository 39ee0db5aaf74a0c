modules: [core-approx-sin-cos.ptx]
buffers:
  out: {type: f32, count: 1024, memory: gpu0}
  in_f32angle: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32angle.npy}}
steps:
  - launch: {kernel: sin_approx_f32, grid: 1, block: 256, args: [out + 0, in_f32angle]}
  - launch: {kernel: sin_approx_ftz_f32, grid: 1, block: 256, args: [out + 1024, in_f32angle]}
  - launch: {kernel: cos_approx_f32, grid: 1, block: 256, args: [out + 2048, in_f32angle]}
  - launch: {kernel: cos_approx_ftz_f32, grid: 1, block: 256, args: [out + 3072, in_f32angle]}
  - expect: {buffer: out, file: expected/core-approx-sin-cos.npy, rtol: 0.0000000e+00, atol: 6.7434958e-07}
