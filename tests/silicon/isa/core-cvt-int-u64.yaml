modules: [core-cvt-int-u64.ptx]
buffers:
  out: {type: u64, count: 2048, memory: gpu0}
  in_i16: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_i16.npy}}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
steps:
  - launch: {kernel: cvt_s64_s8, grid: 1, block: 256, args: [out + 0, in_i16]}
  - launch: {kernel: cvt_u64_u16, grid: 1, block: 256, args: [out + 2048, in_i16]}
  - launch: {kernel: cvt_s64_s32, grid: 1, block: 256, args: [out + 4096, in_i32]}
  - launch: {kernel: cvt_u64_s32, grid: 1, block: 256, args: [out + 6144, in_i32]}
  - launch: {kernel: cvt_s64_u32, grid: 1, block: 256, args: [out + 8192, in_i32]}
  - launch: {kernel: cvt_sat_u64_s32, grid: 1, block: 256, args: [out + 10240, in_i32]}
  - launch: {kernel: cvt_sat_u64_s64, grid: 1, block: 256, args: [out + 12288, in_i64]}
  - launch: {kernel: cvt_sat_s64_u64, grid: 1, block: 256, args: [out + 14336, in_i64]}
  - expect: {buffer: out, file: expected/core-cvt-int-u64.npy}
