modules: [core-cvt-from-int-f64.ptx]
buffers:
  out: {type: u64, count: 2048, memory: gpu0}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
steps:
  - launch: {kernel: cvt_rn_f64_s64, grid: 1, block: 256, args: [out + 0, in_i64]}
  - launch: {kernel: cvt_rz_f64_s64, grid: 1, block: 256, args: [out + 2048, in_i64]}
  - launch: {kernel: cvt_rm_f64_s64, grid: 1, block: 256, args: [out + 4096, in_i64]}
  - launch: {kernel: cvt_rp_f64_s64, grid: 1, block: 256, args: [out + 6144, in_i64]}
  - launch: {kernel: cvt_rn_f64_u64, grid: 1, block: 256, args: [out + 8192, in_i64]}
  - launch: {kernel: cvt_rp_f64_u64, grid: 1, block: 256, args: [out + 10240, in_i64]}
  - launch: {kernel: cvt_rn_f64_s32, grid: 1, block: 256, args: [out + 12288, in_i32]}
  - launch: {kernel: cvt_rn_f64_u32, grid: 1, block: 256, args: [out + 14336, in_i32]}
  - expect: {buffer: out, file: expected/core-cvt-from-int-f64.npy}
