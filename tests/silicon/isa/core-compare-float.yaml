modules: [core-compare-float.ptx]
buffers:
  out: {type: u32, count: 10752, memory: gpu0}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
  in_f64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_f64_2.npy}}
  in_f32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32.npy}}
  in_f64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64.npy}}
steps:
  - launch: {kernel: setp_eq_f32, grid: 1, block: 256, args: [out + 0, in_f32_2]}
  - launch: {kernel: setp_ne_f32, grid: 1, block: 256, args: [out + 1024, in_f32_2]}
  - launch: {kernel: setp_lt_f32, grid: 1, block: 256, args: [out + 2048, in_f32_2]}
  - launch: {kernel: setp_le_f32, grid: 1, block: 256, args: [out + 3072, in_f32_2]}
  - launch: {kernel: setp_gt_f32, grid: 1, block: 256, args: [out + 4096, in_f32_2]}
  - launch: {kernel: setp_ge_f32, grid: 1, block: 256, args: [out + 5120, in_f32_2]}
  - launch: {kernel: setp_equ_f32, grid: 1, block: 256, args: [out + 6144, in_f32_2]}
  - launch: {kernel: setp_neu_f32, grid: 1, block: 256, args: [out + 7168, in_f32_2]}
  - launch: {kernel: setp_ltu_f32, grid: 1, block: 256, args: [out + 8192, in_f32_2]}
  - launch: {kernel: setp_leu_f32, grid: 1, block: 256, args: [out + 9216, in_f32_2]}
  - launch: {kernel: setp_gtu_f32, grid: 1, block: 256, args: [out + 10240, in_f32_2]}
  - launch: {kernel: setp_geu_f32, grid: 1, block: 256, args: [out + 11264, in_f32_2]}
  - launch: {kernel: setp_num_f32, grid: 1, block: 256, args: [out + 12288, in_f32_2]}
  - launch: {kernel: setp_nan_f32, grid: 1, block: 256, args: [out + 13312, in_f32_2]}
  - launch: {kernel: setp_eq_f64, grid: 1, block: 256, args: [out + 14336, in_f64_2]}
  - launch: {kernel: setp_ne_f64, grid: 1, block: 256, args: [out + 15360, in_f64_2]}
  - launch: {kernel: setp_lt_f64, grid: 1, block: 256, args: [out + 16384, in_f64_2]}
  - launch: {kernel: setp_le_f64, grid: 1, block: 256, args: [out + 17408, in_f64_2]}
  - launch: {kernel: setp_gt_f64, grid: 1, block: 256, args: [out + 18432, in_f64_2]}
  - launch: {kernel: setp_ge_f64, grid: 1, block: 256, args: [out + 19456, in_f64_2]}
  - launch: {kernel: setp_equ_f64, grid: 1, block: 256, args: [out + 20480, in_f64_2]}
  - launch: {kernel: setp_neu_f64, grid: 1, block: 256, args: [out + 21504, in_f64_2]}
  - launch: {kernel: setp_ltu_f64, grid: 1, block: 256, args: [out + 22528, in_f64_2]}
  - launch: {kernel: setp_leu_f64, grid: 1, block: 256, args: [out + 23552, in_f64_2]}
  - launch: {kernel: setp_gtu_f64, grid: 1, block: 256, args: [out + 24576, in_f64_2]}
  - launch: {kernel: setp_geu_f64, grid: 1, block: 256, args: [out + 25600, in_f64_2]}
  - launch: {kernel: setp_num_f64, grid: 1, block: 256, args: [out + 26624, in_f64_2]}
  - launch: {kernel: setp_nan_f64, grid: 1, block: 256, args: [out + 27648, in_f64_2]}
  - launch: {kernel: setp_eq_ftz_f32, grid: 1, block: 256, args: [out + 28672, in_f32_2]}
  - launch: {kernel: setp_ltu_ftz_f32, grid: 1, block: 256, args: [out + 29696, in_f32_2]}
  - launch: {kernel: testp_finite_f32, grid: 1, block: 256, args: [out + 30720, in_f32]}
  - launch: {kernel: testp_infinite_f32, grid: 1, block: 256, args: [out + 31744, in_f32]}
  - launch: {kernel: testp_number_f32, grid: 1, block: 256, args: [out + 32768, in_f32]}
  - launch: {kernel: testp_notanumber_f32, grid: 1, block: 256, args: [out + 33792, in_f32]}
  - launch: {kernel: testp_normal_f32, grid: 1, block: 256, args: [out + 34816, in_f32]}
  - launch: {kernel: testp_subnormal_f32, grid: 1, block: 256, args: [out + 35840, in_f32]}
  - launch: {kernel: testp_finite_f64, grid: 1, block: 256, args: [out + 36864, in_f64]}
  - launch: {kernel: testp_infinite_f64, grid: 1, block: 256, args: [out + 37888, in_f64]}
  - launch: {kernel: testp_number_f64, grid: 1, block: 256, args: [out + 38912, in_f64]}
  - launch: {kernel: testp_notanumber_f64, grid: 1, block: 256, args: [out + 39936, in_f64]}
  - launch: {kernel: testp_normal_f64, grid: 1, block: 256, args: [out + 40960, in_f64]}
  - launch: {kernel: testp_subnormal_f64, grid: 1, block: 256, args: [out + 41984, in_f64]}
  - expect: {buffer: out, file: expected/core-compare-float.npy}
