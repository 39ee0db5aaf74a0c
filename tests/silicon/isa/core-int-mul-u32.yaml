modules: [core-int-mul-u32.ptx]
buffers:
  out: {type: u32, count: 9472, memory: gpu0}
  in_i16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2.npy}}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_i16_3: {type: u16, count: 768, memory: gpu0, fill: {file: inputs/in_i16_3.npy}}
  in_i32_3: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i32_3.npy}}
  in_i16_2_i32: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i16_2_i32.npy}}
steps:
  - launch: {kernel: mul_lo_s16, grid: 1, block: 256, args: [out + 0, in_i16_2]}
  - launch: {kernel: mul_lo_s32, grid: 1, block: 256, args: [out + 1024, in_i32_2]}
  - launch: {kernel: mul_hi_u16, grid: 1, block: 256, args: [out + 2048, in_i16_2]}
  - launch: {kernel: mul_hi_s16, grid: 1, block: 256, args: [out + 3072, in_i16_2]}
  - launch: {kernel: mul_hi_u32, grid: 1, block: 256, args: [out + 4096, in_i32_2]}
  - launch: {kernel: mul_hi_s32, grid: 1, block: 256, args: [out + 5120, in_i32_2]}
  - launch: {kernel: mad_lo_u16, grid: 1, block: 256, args: [out + 6144, in_i16_3]}
  - launch: {kernel: mad_lo_s32, grid: 1, block: 256, args: [out + 7168, in_i32_3]}
  - launch: {kernel: mad_hi_s16, grid: 1, block: 256, args: [out + 8192, in_i16_3]}
  - launch: {kernel: mad_hi_u32, grid: 1, block: 256, args: [out + 9216, in_i32_3]}
  - launch: {kernel: mad_hi_s32, grid: 1, block: 256, args: [out + 10240, in_i32_3]}
  - launch: {kernel: mul24_lo_u32, grid: 1, block: 256, args: [out + 11264, in_i32_2]}
  - launch: {kernel: mul24_lo_s32, grid: 1, block: 256, args: [out + 12288, in_i32_2]}
  - launch: {kernel: mul24_hi_u32, grid: 1, block: 256, args: [out + 13312, in_i32_2]}
  - launch: {kernel: mul24_hi_s32, grid: 1, block: 256, args: [out + 14336, in_i32_2]}
  - launch: {kernel: mad24_lo_u32, grid: 1, block: 256, args: [out + 15360, in_i32_3]}
  - launch: {kernel: mad24_lo_s32, grid: 1, block: 256, args: [out + 16384, in_i32_3]}
  - launch: {kernel: mad24_hi_u32, grid: 1, block: 256, args: [out + 17408, in_i32_3]}
  - launch: {kernel: mad24_hi_s32, grid: 1, block: 256, args: [out + 18432, in_i32_3]}
  - launch: {kernel: mad_hi_sat_s32, grid: 1, block: 256, args: [out + 19456, in_i32_3]}
  - launch: {kernel: mad24_hi_sat_s32, grid: 1, block: 256, args: [out + 20480, in_i32_3]}
  - launch: {kernel: mul_wide_u16, grid: 1, block: 256, args: [out + 21504, in_i16_2]}
  - launch: {kernel: mad_wide_u16, grid: 1, block: 256, args: [out + 22528, in_i16_2_i32]}
  - launch: {kernel: mul_wide_s16, grid: 1, block: 256, args: [out + 23552, in_i16_2]}
  - launch: {kernel: mad_wide_s16, grid: 1, block: 256, args: [out + 24576, in_i16_2_i32]}
  - launch: {kernel: dp4a_u32_u32, grid: 1, block: 256, args: [out + 25600, in_i32_3]}
  - launch: {kernel: dp4a_u32_s32, grid: 1, block: 256, args: [out + 26624, in_i32_3]}
  - launch: {kernel: dp4a_s32_u32, grid: 1, block: 256, args: [out + 27648, in_i32_3]}
  - launch: {kernel: dp4a_s32_s32, grid: 1, block: 256, args: [out + 28672, in_i32_3]}
  - launch: {kernel: dp2a_lo_u32_u32, grid: 1, block: 256, args: [out + 29696, in_i32_3]}
  - launch: {kernel: dp2a_lo_u32_s32, grid: 1, block: 256, args: [out + 30720, in_i32_3]}
  - launch: {kernel: dp2a_lo_s32_u32, grid: 1, block: 256, args: [out + 31744, in_i32_3]}
  - launch: {kernel: dp2a_lo_s32_s32, grid: 1, block: 256, args: [out + 32768, in_i32_3]}
  - launch: {kernel: dp2a_hi_u32_u32, grid: 1, block: 256, args: [out + 33792, in_i32_3]}
  - launch: {kernel: dp2a_hi_u32_s32, grid: 1, block: 256, args: [out + 34816, in_i32_3]}
  - launch: {kernel: dp2a_hi_s32_u32, grid: 1, block: 256, args: [out + 35840, in_i32_3]}
  - launch: {kernel: dp2a_hi_s32_s32, grid: 1, block: 256, args: [out + 36864, in_i32_3]}
  - expect: {buffer: out, file: expected/core-int-mul-u32.npy}
