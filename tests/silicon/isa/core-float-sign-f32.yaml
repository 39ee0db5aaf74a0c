modules: [core-float-sign-f32.ptx]
buffers:
  out: {type: u32, count: 3328, memory: gpu0}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
  in_f32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32.npy}}
steps:
  - launch: {kernel: min_f32, grid: 1, block: 256, args: [out + 0, in_f32_2]}
  - launch: {kernel: max_f32, grid: 1, block: 256, args: [out + 1024, in_f32_2]}
  - launch: {kernel: copysign_f32, grid: 1, block: 256, args: [out + 2048, in_f32_2]}
  - launch: {kernel: min_ftz_f32, grid: 1, block: 256, args: [out + 3072, in_f32_2]}
  - launch: {kernel: max_ftz_f32, grid: 1, block: 256, args: [out + 4096, in_f32_2]}
  - launch: {kernel: min_NaN_f32, grid: 1, block: 256, args: [out + 5120, in_f32_2]}
  - launch: {kernel: max_NaN_f32, grid: 1, block: 256, args: [out + 6144, in_f32_2]}
  - launch: {kernel: min_xorsign_abs_f32, grid: 1, block: 256, args: [out + 7168, in_f32_2]}
  - launch: {kernel: max_ftz_NaN_xorsign_abs_f32, grid: 1, block: 256, args: [out + 8192, in_f32_2]}
  - launch: {kernel: abs_f32, grid: 1, block: 256, args: [out + 9216, in_f32]}
  - launch: {kernel: neg_f32, grid: 1, block: 256, args: [out + 10240, in_f32]}
  - launch: {kernel: abs_ftz_f32, grid: 1, block: 256, args: [out + 11264, in_f32]}
  - launch: {kernel: neg_ftz_f32, grid: 1, block: 256, args: [out + 12288, in_f32]}
  - expect: {buffer: out, file: expected/core-float-sign-f32.npy}
