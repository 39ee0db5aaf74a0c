modules: [core-float-basic-f32.ptx]
buffers:
  out: {type: u32, count: 8448, memory: gpu0}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
  in_f32a_f32b_f32c: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_f32a_f32b_f32c.npy}}
steps:
  - launch: {kernel: add_rn_f32, grid: 1, block: 256, args: [out + 0, in_f32_2]}
  - launch: {kernel: add_rz_f32, grid: 1, block: 256, args: [out + 1024, in_f32_2]}
  - launch: {kernel: add_rm_f32, grid: 1, block: 256, args: [out + 2048, in_f32_2]}
  - launch: {kernel: add_rp_f32, grid: 1, block: 256, args: [out + 3072, in_f32_2]}
  - launch: {kernel: add_rn_ftz_f32, grid: 1, block: 256, args: [out + 4096, in_f32_2]}
  - launch: {kernel: add_rm_ftz_f32, grid: 1, block: 256, args: [out + 5120, in_f32_2]}
  - launch: {kernel: add_rn_sat_f32, grid: 1, block: 256, args: [out + 6144, in_f32_2]}
  - launch: {kernel: add_rp_ftz_sat_f32, grid: 1, block: 256, args: [out + 7168, in_f32_2]}
  - launch: {kernel: sub_rn_f32, grid: 1, block: 256, args: [out + 8192, in_f32_2]}
  - launch: {kernel: sub_rz_f32, grid: 1, block: 256, args: [out + 9216, in_f32_2]}
  - launch: {kernel: sub_rm_f32, grid: 1, block: 256, args: [out + 10240, in_f32_2]}
  - launch: {kernel: sub_rp_f32, grid: 1, block: 256, args: [out + 11264, in_f32_2]}
  - launch: {kernel: sub_rn_ftz_f32, grid: 1, block: 256, args: [out + 12288, in_f32_2]}
  - launch: {kernel: sub_rm_ftz_f32, grid: 1, block: 256, args: [out + 13312, in_f32_2]}
  - launch: {kernel: sub_rn_sat_f32, grid: 1, block: 256, args: [out + 14336, in_f32_2]}
  - launch: {kernel: sub_rp_ftz_sat_f32, grid: 1, block: 256, args: [out + 15360, in_f32_2]}
  - launch: {kernel: mul_rn_f32, grid: 1, block: 256, args: [out + 16384, in_f32_2]}
  - launch: {kernel: mul_rz_f32, grid: 1, block: 256, args: [out + 17408, in_f32_2]}
  - launch: {kernel: mul_rm_f32, grid: 1, block: 256, args: [out + 18432, in_f32_2]}
  - launch: {kernel: mul_rp_f32, grid: 1, block: 256, args: [out + 19456, in_f32_2]}
  - launch: {kernel: mul_rn_ftz_f32, grid: 1, block: 256, args: [out + 20480, in_f32_2]}
  - launch: {kernel: mul_rm_ftz_f32, grid: 1, block: 256, args: [out + 21504, in_f32_2]}
  - launch: {kernel: mul_rn_sat_f32, grid: 1, block: 256, args: [out + 22528, in_f32_2]}
  - launch: {kernel: mul_rp_ftz_sat_f32, grid: 1, block: 256, args: [out + 23552, in_f32_2]}
  - launch: {kernel: fma_rn_f32, grid: 1, block: 256, args: [out + 24576, in_f32a_f32b_f32c]}
  - launch: {kernel: fma_rz_f32, grid: 1, block: 256, args: [out + 25600, in_f32a_f32b_f32c]}
  - launch: {kernel: fma_rm_f32, grid: 1, block: 256, args: [out + 26624, in_f32a_f32b_f32c]}
  - launch: {kernel: fma_rp_f32, grid: 1, block: 256, args: [out + 27648, in_f32a_f32b_f32c]}
  - launch: {kernel: fma_rn_ftz_f32, grid: 1, block: 256, args: [out + 28672, in_f32a_f32b_f32c]}
  - launch: {kernel: fma_rm_ftz_f32, grid: 1, block: 256, args: [out + 29696, in_f32a_f32b_f32c]}
  - launch: {kernel: fma_rn_sat_f32, grid: 1, block: 256, args: [out + 30720, in_f32a_f32b_f32c]}
  - launch: {kernel: fma_rp_ftz_sat_f32, grid: 1, block: 256, args: [out + 31744, in_f32a_f32b_f32c]}
  - launch: {kernel: mad_rn_f32, grid: 1, block: 256, args: [out + 32768, in_f32a_f32b_f32c]}
  - expect: {buffer: out, file: expected/core-float-basic-f32.npy}
