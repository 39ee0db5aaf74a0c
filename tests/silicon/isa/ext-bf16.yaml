modules: [ext-bf16.ptx]
buffers:
  out: {type: u32, count: 11008, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  in_bf16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_bf16_2.npy}}
  in_bf16x2_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_bf16x2_2.npy}}
  in_bf16a_bf16b_bf16c: {type: u16, count: 768, memory: gpu0, fill: {file: inputs/in_bf16a_bf16b_bf16c.npy}}
  in_bf16ax2_bf16bx2_bf16cx2: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_bf16ax2_bf16bx2_bf16cx2.npy}}
  in_bf16: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_bf16.npy}}
  in_bf16x2: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_bf16x2.npy}}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
steps:
  - launch: {kernel: add_rn_bf16, grid: 1, block: 256, args: [out + 0, in_bf16_2]}
  - launch: {kernel: add_rn_bf16x2, grid: 1, block: 256, args: [out + 1024, in_bf16x2_2]}
  - launch: {kernel: sub_rn_bf16, grid: 1, block: 256, args: [out + 3072, in_bf16_2]}
  - launch: {kernel: sub_rn_bf16x2, grid: 1, block: 256, args: [out + 4096, in_bf16x2_2]}
  - launch: {kernel: mul_rn_bf16, grid: 1, block: 256, args: [out + 6144, in_bf16_2]}
  - launch: {kernel: mul_rn_bf16x2, grid: 1, block: 256, args: [out + 7168, in_bf16x2_2]}
  - launch: {kernel: min_bf16, grid: 1, block: 256, args: [out + 9216, in_bf16_2]}
  - launch: {kernel: min_bf16x2, grid: 1, block: 256, args: [out + 10240, in_bf16x2_2]}
  - launch: {kernel: max_bf16, grid: 1, block: 256, args: [out + 12288, in_bf16_2]}
  - launch: {kernel: max_bf16x2, grid: 1, block: 256, args: [out + 13312, in_bf16x2_2]}
  - launch: {kernel: max_NaN_bf16, grid: 1, block: 256, args: [out + 15360, in_bf16_2]}
  - launch: {kernel: max_NaN_bf16x2, grid: 1, block: 256, args: [out + 16384, in_bf16x2_2]}
  - launch: {kernel: fma_rn_bf16, grid: 1, block: 256, args: [out + 18432, in_bf16a_bf16b_bf16c]}
  - launch: {kernel: fma_rn_bf16x2, grid: 1, block: 256, args: [out + 19456, in_bf16ax2_bf16bx2_bf16cx2]}
  - launch: {kernel: fma_rn_relu_bf16, grid: 1, block: 256, args: [out + 21504, in_bf16a_bf16b_bf16c]}
  - launch: {kernel: fma_rn_relu_bf16x2, grid: 1, block: 256, args: [out + 22528, in_bf16ax2_bf16bx2_bf16cx2]}
  - launch: {kernel: abs_bf16, grid: 1, block: 256, args: [out + 24576, in_bf16]}
  - launch: {kernel: abs_bf16x2, grid: 1, block: 256, args: [out + 25600, in_bf16x2]}
  - launch: {kernel: neg_bf16, grid: 1, block: 256, args: [out + 27648, in_bf16]}
  - launch: {kernel: neg_bf16x2, grid: 1, block: 256, args: [out + 28672, in_bf16x2]}
  - launch: {kernel: min_xorsign_abs_bf16, grid: 1, block: 256, args: [out + 30720, in_bf16_2]}
  - launch: {kernel: set_gt_bf16_f32, grid: 1, block: 256, args: [out + 31744, in_f32_2]}
  - launch: {kernel: atom_global_add_noftz_bf16, grid: 1, block: 256, args: [out + 32768, in_bf16_2, scratch]}
  - launch: {kernel: red_shared_add_noftz_bf16, grid: 1, block: 256, args: [out + 34816, in_bf16_2]}
  - launch: {kernel: set_gt_bf16x2_bf16x2, grid: 1, block: 256, args: [out + 35840, in_bf16x2_2]}
  - launch: {kernel: atom_global_add_noftz_bf16x2, grid: 1, block: 256, args: [out + 37888, in_bf16x2_2, scratch]}
  - launch: {kernel: red_shared_add_noftz_bf16x2, grid: 1, block: 256, args: [out + 41984, in_bf16x2_2]}
  - expect: {buffer: out, file: expected/ext-bf16.npy}
