modules: [ext-f16.ptx]
buffers:
  out: {type: u32, count: 14080, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  in_f16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_f16_2.npy}}
  in_f16x2_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f16x2_2.npy}}
  in_f16a_f16b_f16c: {type: u16, count: 768, memory: gpu0, fill: {file: inputs/in_f16a_f16b_f16c.npy}}
  in_f16ax2_f16bx2_f16cx2: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_f16ax2_f16bx2_f16cx2.npy}}
  in_f16: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_f16.npy}}
  in_f16x2: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f16x2.npy}}
steps:
  - launch: {kernel: add_rn_f16, grid: 1, block: 256, args: [out + 0, in_f16_2]}
  - launch: {kernel: add_rn_f16x2, grid: 1, block: 256, args: [out + 1024, in_f16x2_2]}
  - launch: {kernel: sub_rn_f16, grid: 1, block: 256, args: [out + 3072, in_f16_2]}
  - launch: {kernel: sub_rn_f16x2, grid: 1, block: 256, args: [out + 4096, in_f16x2_2]}
  - launch: {kernel: mul_rn_f16, grid: 1, block: 256, args: [out + 6144, in_f16_2]}
  - launch: {kernel: mul_rn_f16x2, grid: 1, block: 256, args: [out + 7168, in_f16x2_2]}
  - launch: {kernel: min_f16, grid: 1, block: 256, args: [out + 9216, in_f16_2]}
  - launch: {kernel: min_f16x2, grid: 1, block: 256, args: [out + 10240, in_f16x2_2]}
  - launch: {kernel: max_f16, grid: 1, block: 256, args: [out + 12288, in_f16_2]}
  - launch: {kernel: max_f16x2, grid: 1, block: 256, args: [out + 13312, in_f16x2_2]}
  - launch: {kernel: max_NaN_f16, grid: 1, block: 256, args: [out + 15360, in_f16_2]}
  - launch: {kernel: max_NaN_f16x2, grid: 1, block: 256, args: [out + 16384, in_f16x2_2]}
  - launch: {kernel: fma_rn_f16, grid: 1, block: 256, args: [out + 18432, in_f16a_f16b_f16c]}
  - launch: {kernel: fma_rn_f16x2, grid: 1, block: 256, args: [out + 19456, in_f16ax2_f16bx2_f16cx2]}
  - launch: {kernel: fma_rn_relu_f16, grid: 1, block: 256, args: [out + 21504, in_f16a_f16b_f16c]}
  - launch: {kernel: fma_rn_relu_f16x2, grid: 1, block: 256, args: [out + 22528, in_f16ax2_f16bx2_f16cx2]}
  - launch: {kernel: abs_f16, grid: 1, block: 256, args: [out + 24576, in_f16]}
  - launch: {kernel: abs_f16x2, grid: 1, block: 256, args: [out + 25600, in_f16x2]}
  - launch: {kernel: neg_f16, grid: 1, block: 256, args: [out + 27648, in_f16]}
  - launch: {kernel: neg_f16x2, grid: 1, block: 256, args: [out + 28672, in_f16x2]}
  - launch: {kernel: min_xorsign_abs_f16, grid: 1, block: 256, args: [out + 30720, in_f16_2]}
  - launch: {kernel: add_rn_ftz_f16, grid: 1, block: 256, args: [out + 31744, in_f16_2]}
  - launch: {kernel: add_rn_ftz_f16x2, grid: 1, block: 256, args: [out + 32768, in_f16x2_2]}
  - launch: {kernel: mul_rn_sat_f16, grid: 1, block: 256, args: [out + 34816, in_f16_2]}
  - launch: {kernel: mul_rn_sat_f16x2, grid: 1, block: 256, args: [out + 35840, in_f16x2_2]}
  - launch: {kernel: min_ftz_f16, grid: 1, block: 256, args: [out + 37888, in_f16_2]}
  - launch: {kernel: min_ftz_f16x2, grid: 1, block: 256, args: [out + 38912, in_f16x2_2]}
  - launch: {kernel: fma_rn_ftz_sat_f16, grid: 1, block: 256, args: [out + 40960, in_f16a_f16b_f16c]}
  - launch: {kernel: fma_rn_ftz_sat_f16x2, grid: 1, block: 256, args: [out + 41984, in_f16ax2_f16bx2_f16cx2]}
  - launch: {kernel: set_gt_f16_f16, grid: 1, block: 256, args: [out + 44032, in_f16_2]}
  - launch: {kernel: atom_global_add_noftz_f16, grid: 1, block: 256, args: [out + 45056, in_f16_2, scratch]}
  - launch: {kernel: red_shared_add_noftz_f16, grid: 1, block: 256, args: [out + 47104, in_f16_2]}
  - launch: {kernel: set_gt_f16x2_f16x2, grid: 1, block: 256, args: [out + 48128, in_f16x2_2]}
  - launch: {kernel: atom_global_add_noftz_f16x2, grid: 1, block: 256, args: [out + 50176, in_f16x2_2, scratch]}
  - launch: {kernel: red_shared_add_noftz_f16x2, grid: 1, block: 256, args: [out + 54272, in_f16x2_2]}
  - expect: {buffer: out, file: expected/ext-f16.npy}
