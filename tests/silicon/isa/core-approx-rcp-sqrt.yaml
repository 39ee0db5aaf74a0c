modules: [core-approx-rcp-sqrt.ptx]
buffers:
  out: {type: f32, count: 1024, memory: gpu0}
  in_f32signed: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32signed.npy}}
steps:
  - launch: {kernel: rcp_approx_f32, grid: 1, block: 256, args: [out + 0, in_f32signed]}
  - launch: {kernel: rcp_approx_ftz_f32, grid: 1, block: 256, args: [out + 1024, in_f32signed]}
  - launch: {kernel: sqrt_approx_f32, grid: 1, block: 256, args: [out + 2048, in_f32signed]}
  - launch: {kernel: sqrt_approx_ftz_f32, grid: 1, block: 256, args: [out + 3072, in_f32signed]}
  - expect: {buffer: out, file: expected/core-approx-rcp-sqrt.npy, rtol: 1.1920929e-07, atol: 0.0000000e+00}
