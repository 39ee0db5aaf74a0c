modules: [core-approx-rsqrt.ptx]
buffers:
  out: {type: f32, count: 512, memory: gpu0}
  in_f32positive: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32positive.npy}}
steps:
  - launch: {kernel: rsqrt_approx_f32, grid: 1, block: 256, args: [out + 0, in_f32positive]}
  - launch: {kernel: rsqrt_approx_ftz_f32, grid: 1, block: 256, args: [out + 1024, in_f32positive]}
  - expect: {buffer: out, file: expected/core-approx-rsqrt.npy, rtol: 1.2776535e-07, atol: 0.0000000e+00}
