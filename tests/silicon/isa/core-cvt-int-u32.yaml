modules: [core-cvt-int-u32.ptx]
buffers:
  out: {type: u32, count: 6144, memory: gpu0}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
  in_i16: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_i16.npy}}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_i32_3: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i32_3.npy}}
steps:
  - launch: {kernel: cvt_u8_u32, grid: 1, block: 256, args: [out + 0, in_i32]}
  - launch: {kernel: cvt_s8_s32, grid: 1, block: 256, args: [out + 1024, in_i32]}
  - launch: {kernel: cvt_u16_s32, grid: 1, block: 256, args: [out + 2048, in_i32]}
  - launch: {kernel: cvt_s16_u64, grid: 1, block: 256, args: [out + 3072, in_i64]}
  - launch: {kernel: cvt_u32_u8, grid: 1, block: 256, args: [out + 4096, in_i16]}
  - launch: {kernel: cvt_s32_s8, grid: 1, block: 256, args: [out + 5120, in_i16]}
  - launch: {kernel: cvt_u32_s16, grid: 1, block: 256, args: [out + 6144, in_i16]}
  - launch: {kernel: cvt_s32_u16, grid: 1, block: 256, args: [out + 7168, in_i16]}
  - launch: {kernel: cvt_u16_s8, grid: 1, block: 256, args: [out + 8192, in_i16]}
  - launch: {kernel: cvt_u32_u64, grid: 1, block: 256, args: [out + 9216, in_i64]}
  - launch: {kernel: cvt_sat_u8_s32, grid: 1, block: 256, args: [out + 10240, in_i32]}
  - launch: {kernel: cvt_sat_s8_s32, grid: 1, block: 256, args: [out + 11264, in_i32]}
  - launch: {kernel: cvt_sat_s8_u16, grid: 1, block: 256, args: [out + 12288, in_i16]}
  - launch: {kernel: cvt_sat_u8_s8, grid: 1, block: 256, args: [out + 13312, in_i16]}
  - launch: {kernel: cvt_sat_u16_s32, grid: 1, block: 256, args: [out + 14336, in_i32]}
  - launch: {kernel: cvt_sat_s16_s32, grid: 1, block: 256, args: [out + 15360, in_i32]}
  - launch: {kernel: cvt_sat_s16_u64, grid: 1, block: 256, args: [out + 16384, in_i64]}
  - launch: {kernel: cvt_sat_u32_s32, grid: 1, block: 256, args: [out + 17408, in_i32]}
  - launch: {kernel: cvt_sat_s32_u32, grid: 1, block: 256, args: [out + 18432, in_i32]}
  - launch: {kernel: cvt_sat_s32_s64, grid: 1, block: 256, args: [out + 19456, in_i64]}
  - launch: {kernel: cvt_sat_u32_s64, grid: 1, block: 256, args: [out + 20480, in_i64]}
  - launch: {kernel: cvt_sat_u32_u64, grid: 1, block: 256, args: [out + 21504, in_i64]}
  - launch: {kernel: cvt_pack_sat_s16_s32, grid: 1, block: 256, args: [out + 22528, in_i32_2]}
  - launch: {kernel: cvt_pack_sat_u8_s32_b32, grid: 1, block: 256, args: [out + 23552, in_i32_3]}
  - expect: {buffer: out, file: expected/core-cvt-int-u32.npy}
