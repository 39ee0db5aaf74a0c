modules: [core-approx-div.ptx]
buffers:
  out: {type: f32, count: 1024, memory: gpu0}
  in_f32signed_f32divisor: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32signed_f32divisor.npy}}
steps:
  - launch: {kernel: div_approx_f32, grid: 1, block: 256, args: [out + 0, in_f32signed_f32divisor]}
  - launch: {kernel: div_approx_ftz_f32, grid: 1, block: 256, args: [out + 1024, in_f32signed_f32divisor]}
  - launch: {kernel: div_full_f32, grid: 1, block: 256, args: [out + 2048, in_f32signed_f32divisor]}
  - launch: {kernel: div_full_ftz_f32, grid: 1, block: 256, args: [out + 3072, in_f32signed_f32divisor]}
  - expect: {buffer: out, file: expected/core-approx-div.npy, rtol: 2.3841858e-07, atol: 0.0000000e+00}
