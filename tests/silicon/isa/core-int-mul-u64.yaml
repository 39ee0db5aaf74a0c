modules: [core-int-mul-u64.ptx]
buffers:
  out: {type: u64, count: 2560, memory: gpu0}
  in_i64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2.npy}}
  in_i64_3: {type: u64, count: 768, memory: gpu0, fill: {file: inputs/in_i64_3.npy}}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_i32_2_i64: {type: u64, count: 768, memory: gpu0, fill: {file: inputs/in_i32_2_i64.npy}}
steps:
  - launch: {kernel: mul_lo_u64, grid: 1, block: 256, args: [out + 0, in_i64_2]}
  - launch: {kernel: mul_hi_u64, grid: 1, block: 256, args: [out + 2048, in_i64_2]}
  - launch: {kernel: mul_hi_s64, grid: 1, block: 256, args: [out + 4096, in_i64_2]}
  - launch: {kernel: mad_lo_s64, grid: 1, block: 256, args: [out + 6144, in_i64_3]}
  - launch: {kernel: mad_hi_u64, grid: 1, block: 256, args: [out + 8192, in_i64_3]}
  - launch: {kernel: mad_hi_s64, grid: 1, block: 256, args: [out + 10240, in_i64_3]}
  - launch: {kernel: mul_wide_u32, grid: 1, block: 256, args: [out + 12288, in_i32_2]}
  - launch: {kernel: mad_wide_u32, grid: 1, block: 256, args: [out + 14336, in_i32_2_i64]}
  - launch: {kernel: mul_wide_s32, grid: 1, block: 256, args: [out + 16384, in_i32_2]}
  - launch: {kernel: mad_wide_s32, grid: 1, block: 256, args: [out + 18432, in_i32_2_i64]}
  - expect: {buffer: out, file: expected/core-int-mul-u64.npy}
