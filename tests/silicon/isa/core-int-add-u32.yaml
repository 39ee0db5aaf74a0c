modules: [core-int-add-u32.ptx]
buffers:
  out: {type: u32, count: 8960, memory: gpu0}
  in_i16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2.npy}}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_i16x2_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i16x2_2.npy}}
  in_i16: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_i16.npy}}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
  in_i16_3: {type: u16, count: 768, memory: gpu0, fill: {file: inputs/in_i16_3.npy}}
  in_i32_3: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i32_3.npy}}
steps:
  - launch: {kernel: add_u16, grid: 1, block: 256, args: [out + 0, in_i16_2]}
  - launch: {kernel: add_s32, grid: 1, block: 256, args: [out + 1024, in_i32_2]}
  - launch: {kernel: sub_u16, grid: 1, block: 256, args: [out + 2048, in_i16_2]}
  - launch: {kernel: sub_s32, grid: 1, block: 256, args: [out + 3072, in_i32_2]}
  - launch: {kernel: add_sat_s32, grid: 1, block: 256, args: [out + 4096, in_i32_2]}
  - launch: {kernel: sub_sat_s32, grid: 1, block: 256, args: [out + 5120, in_i32_2]}
  - launch: {kernel: min_relu_s32, grid: 1, block: 256, args: [out + 6144, in_i32_2]}
  - launch: {kernel: max_relu_s32, grid: 1, block: 256, args: [out + 7168, in_i32_2]}
  - launch: {kernel: min_u16, grid: 1, block: 256, args: [out + 8192, in_i16_2]}
  - launch: {kernel: min_s16, grid: 1, block: 256, args: [out + 9216, in_i16_2]}
  - launch: {kernel: min_u32, grid: 1, block: 256, args: [out + 10240, in_i32_2]}
  - launch: {kernel: min_s32, grid: 1, block: 256, args: [out + 11264, in_i32_2]}
  - launch: {kernel: max_u16, grid: 1, block: 256, args: [out + 12288, in_i16_2]}
  - launch: {kernel: max_s16, grid: 1, block: 256, args: [out + 13312, in_i16_2]}
  - launch: {kernel: max_u32, grid: 1, block: 256, args: [out + 14336, in_i32_2]}
  - launch: {kernel: max_s32, grid: 1, block: 256, args: [out + 15360, in_i32_2]}
  - launch: {kernel: add_s16x2, grid: 1, block: 256, args: [out + 16384, in_i16x2_2]}
  - launch: {kernel: min_s16x2, grid: 1, block: 256, args: [out + 17408, in_i16x2_2]}
  - launch: {kernel: max_s16x2, grid: 1, block: 256, args: [out + 18432, in_i16x2_2]}
  - launch: {kernel: abs_s16, grid: 1, block: 256, args: [out + 19456, in_i16]}
  - launch: {kernel: abs_s32, grid: 1, block: 256, args: [out + 20480, in_i32]}
  - launch: {kernel: neg_s16, grid: 1, block: 256, args: [out + 21504, in_i16]}
  - launch: {kernel: neg_s32, grid: 1, block: 256, args: [out + 22528, in_i32]}
  - launch: {kernel: sad_s16, grid: 1, block: 256, args: [out + 23552, in_i16_3]}
  - launch: {kernel: sad_u32, grid: 1, block: 256, args: [out + 24576, in_i32_3]}
  - launch: {kernel: sad_s32, grid: 1, block: 256, args: [out + 25600, in_i32_3]}
  - launch: {kernel: add_cc_chain_u32, grid: 1, block: 256, args: [out + 26624, in_i32_3]}
  - launch: {kernel: sub_cc_chain_u32, grid: 1, block: 256, args: [out + 29696, in_i32_3]}
  - launch: {kernel: mad_cc_chain_u32, grid: 1, block: 256, args: [out + 32768, in_i32_3]}
  - expect: {buffer: out, file: expected/core-int-add-u32.npy}
