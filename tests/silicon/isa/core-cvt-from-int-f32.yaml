modules: [core-cvt-from-int-f32.ptx]
buffers:
  out: {type: u32, count: 5888, memory: gpu0}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
  in_i16: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_i16.npy}}
steps:
  - launch: {kernel: cvt_rn_f32_s32, grid: 1, block: 256, args: [out + 0, in_i32]}
  - launch: {kernel: cvt_rz_f32_s32, grid: 1, block: 256, args: [out + 1024, in_i32]}
  - launch: {kernel: cvt_rm_f32_s32, grid: 1, block: 256, args: [out + 2048, in_i32]}
  - launch: {kernel: cvt_rp_f32_s32, grid: 1, block: 256, args: [out + 3072, in_i32]}
  - launch: {kernel: cvt_rn_f32_u64, grid: 1, block: 256, args: [out + 4096, in_i64]}
  - launch: {kernel: cvt_rz_f32_u64, grid: 1, block: 256, args: [out + 5120, in_i64]}
  - launch: {kernel: cvt_rm_f32_u64, grid: 1, block: 256, args: [out + 6144, in_i64]}
  - launch: {kernel: cvt_rp_f32_u64, grid: 1, block: 256, args: [out + 7168, in_i64]}
  - launch: {kernel: cvt_rn_f16_s32, grid: 1, block: 256, args: [out + 8192, in_i32]}
  - launch: {kernel: cvt_rz_f16_s32, grid: 1, block: 256, args: [out + 9216, in_i32]}
  - launch: {kernel: cvt_rm_f16_s32, grid: 1, block: 256, args: [out + 10240, in_i32]}
  - launch: {kernel: cvt_rp_f16_s32, grid: 1, block: 256, args: [out + 11264, in_i32]}
  - launch: {kernel: cvt_rn_f32_u32, grid: 1, block: 256, args: [out + 12288, in_i32]}
  - launch: {kernel: cvt_rp_f32_u32, grid: 1, block: 256, args: [out + 13312, in_i32]}
  - launch: {kernel: cvt_rn_f32_s64, grid: 1, block: 256, args: [out + 14336, in_i64]}
  - launch: {kernel: cvt_rp_f32_s64, grid: 1, block: 256, args: [out + 15360, in_i64]}
  - launch: {kernel: cvt_rn_f16_u16, grid: 1, block: 256, args: [out + 16384, in_i16]}
  - launch: {kernel: cvt_rp_f16_u16, grid: 1, block: 256, args: [out + 17408, in_i16]}
  - launch: {kernel: cvt_rn_f32_s8, grid: 1, block: 256, args: [out + 18432, in_i16]}
  - launch: {kernel: cvt_rn_f32_u8, grid: 1, block: 256, args: [out + 19456, in_i16]}
  - launch: {kernel: cvt_rn_f32_s16, grid: 1, block: 256, args: [out + 20480, in_i16]}
  - launch: {kernel: cvt_rn_f16_s64, grid: 1, block: 256, args: [out + 21504, in_i64]}
  - launch: {kernel: cvt_rn_sat_f32_s32, grid: 1, block: 256, args: [out + 22528, in_i32]}
  - expect: {buffer: out, file: expected/core-cvt-from-int-f32.npy}
