modules: [core-float-sign-f64.ptx]
buffers:
  out: {type: u64, count: 1280, memory: gpu0}
  in_f64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_f64_2.npy}}
  in_f64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64.npy}}
steps:
  - launch: {kernel: min_f64, grid: 1, block: 256, args: [out + 0, in_f64_2]}
  - launch: {kernel: max_f64, grid: 1, block: 256, args: [out + 2048, in_f64_2]}
  - launch: {kernel: copysign_f64, grid: 1, block: 256, args: [out + 4096, in_f64_2]}
  - launch: {kernel: abs_f64, grid: 1, block: 256, args: [out + 6144, in_f64]}
  - launch: {kernel: neg_f64, grid: 1, block: 256, args: [out + 8192, in_f64]}
  - expect: {buffer: out, file: expected/core-float-sign-f64.npy}
