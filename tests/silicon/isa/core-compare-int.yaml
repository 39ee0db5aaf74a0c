modules: [core-compare-int.ptx]
buffers:
  out: {type: u32, count: 6400, memory: gpu0}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_i16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2.npy}}
  in_i64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2.npy}}
steps:
  - launch: {kernel: setp_eq_s32, grid: 1, block: 256, args: [out + 0, in_i32_2]}
  - launch: {kernel: setp_ne_s32, grid: 1, block: 256, args: [out + 1024, in_i32_2]}
  - launch: {kernel: setp_lt_s32, grid: 1, block: 256, args: [out + 2048, in_i32_2]}
  - launch: {kernel: setp_le_s32, grid: 1, block: 256, args: [out + 3072, in_i32_2]}
  - launch: {kernel: setp_gt_s32, grid: 1, block: 256, args: [out + 4096, in_i32_2]}
  - launch: {kernel: setp_ge_s32, grid: 1, block: 256, args: [out + 5120, in_i32_2]}
  - launch: {kernel: setp_lt_u32, grid: 1, block: 256, args: [out + 6144, in_i32_2]}
  - launch: {kernel: setp_le_u32, grid: 1, block: 256, args: [out + 7168, in_i32_2]}
  - launch: {kernel: setp_gt_u32, grid: 1, block: 256, args: [out + 8192, in_i32_2]}
  - launch: {kernel: setp_ge_u32, grid: 1, block: 256, args: [out + 9216, in_i32_2]}
  - launch: {kernel: setp_lo_u32, grid: 1, block: 256, args: [out + 10240, in_i32_2]}
  - launch: {kernel: setp_ls_u32, grid: 1, block: 256, args: [out + 11264, in_i32_2]}
  - launch: {kernel: setp_hi_u32, grid: 1, block: 256, args: [out + 12288, in_i32_2]}
  - launch: {kernel: setp_hs_u32, grid: 1, block: 256, args: [out + 13312, in_i32_2]}
  - launch: {kernel: setp_lt_s16, grid: 1, block: 256, args: [out + 14336, in_i16_2]}
  - launch: {kernel: setp_ge_s16, grid: 1, block: 256, args: [out + 15360, in_i16_2]}
  - launch: {kernel: setp_le_u16, grid: 1, block: 256, args: [out + 16384, in_i16_2]}
  - launch: {kernel: setp_gt_u16, grid: 1, block: 256, args: [out + 17408, in_i16_2]}
  - launch: {kernel: setp_le_s64, grid: 1, block: 256, args: [out + 18432, in_i64_2]}
  - launch: {kernel: setp_gt_s64, grid: 1, block: 256, args: [out + 19456, in_i64_2]}
  - launch: {kernel: setp_lt_u64, grid: 1, block: 256, args: [out + 20480, in_i64_2]}
  - launch: {kernel: setp_hs_u64, grid: 1, block: 256, args: [out + 21504, in_i64_2]}
  - launch: {kernel: setp_eq_b16, grid: 1, block: 256, args: [out + 22528, in_i16_2]}
  - launch: {kernel: setp_eq_b64, grid: 1, block: 256, args: [out + 23552, in_i64_2]}
  - launch: {kernel: setp_ne_b64, grid: 1, block: 256, args: [out + 24576, in_i64_2]}
  - expect: {buffer: out, file: expected/core-compare-int.npy}
