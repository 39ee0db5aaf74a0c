modules: [core-select-u32.ptx]
buffers:
  out: {type: u32, count: 6656, memory: gpu0}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
  in_i64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2.npy}}
  in_f64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_f64_2.npy}}
  in_i16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2.npy}}
  each_i32_3: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/each_i32_3.npy}}
  each_i32_2_f32: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/each_i32_2_f32.npy}}
steps:
  - launch: {kernel: setp_lt_s32_pq, grid: 1, block: 256, args: [out + 0, in_i32_2]}
  - launch: {kernel: setp_ge_and_s32_pq, grid: 1, block: 256, args: [out + 2048, in_i32_2]}
  - launch: {kernel: setp_ge_or_s32_pq, grid: 1, block: 256, args: [out + 4096, in_i32_2]}
  - launch: {kernel: setp_ge_xor_s32_pq, grid: 1, block: 256, args: [out + 6144, in_i32_2]}
  - launch: {kernel: setp_lt_f32_pq, grid: 1, block: 256, args: [out + 8192, in_f32_2]}
  - launch: {kernel: setp_ge_and_f32_pq, grid: 1, block: 256, args: [out + 10240, in_f32_2]}
  - launch: {kernel: setp_ge_or_f32_pq, grid: 1, block: 256, args: [out + 12288, in_f32_2]}
  - launch: {kernel: setp_ge_xor_f32_pq, grid: 1, block: 256, args: [out + 14336, in_f32_2]}
  - launch: {kernel: set_lt_u32_s32, grid: 1, block: 256, args: [out + 16384, in_i32_2]}
  - launch: {kernel: set_hi_s32_u64, grid: 1, block: 256, args: [out + 17408, in_i64_2]}
  - launch: {kernel: set_gtu_u32_f64, grid: 1, block: 256, args: [out + 18432, in_f64_2]}
  - launch: {kernel: set_ne_ftz_s32_f32, grid: 1, block: 256, args: [out + 19456, in_f32_2]}
  - launch: {kernel: set_lt_xor_u32_s32, grid: 1, block: 256, args: [out + 20480, in_i32_2]}
  - launch: {kernel: selp_b16, grid: 1, block: 256, args: [out + 21504, in_i16_2]}
  - launch: {kernel: selp_s32, grid: 1, block: 256, args: [out + 22528, in_i32_2]}
  - launch: {kernel: slct_u32_s32, grid: 1, block: 256, args: [out + 23552, each_i32_3]}
  - launch: {kernel: slct_u32_f32, grid: 1, block: 256, args: [out + 24576, each_i32_2_f32]}
  - launch: {kernel: slct_ftz_u32_f32, grid: 1, block: 256, args: [out + 25600, each_i32_2_f32]}
  - expect: {buffer: out, file: expected/core-select-u32.npy}
