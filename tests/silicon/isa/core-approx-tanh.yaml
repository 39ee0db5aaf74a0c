modules: [core-approx-tanh.ptx]
buffers:
  out: {type: f32, count: 256, memory: gpu0}
  in_f32slope: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32slope.npy}}
steps:
  - launch: {kernel: tanh_approx_f32, grid: 1, block: 256, args: [out + 0, in_f32slope]}
  - expect: {buffer: out, file: expected/core-approx-tanh.npy, rtol: 4.8828125e-04, atol: 0.0000000e+00}
