modules: [core-select-u64.ptx]
buffers:
  out: {type: u64, count: 512, memory: gpu0}
  in_i64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2.npy}}
  each_i64_2_i32: {type: u64, count: 768, memory: gpu0, fill: {file: inputs/each_i64_2_i32.npy}}
steps:
  - launch: {kernel: selp_u64, grid: 1, block: 256, args: [out + 0, in_i64_2]}
  - launch: {kernel: slct_b64_s32, grid: 1, block: 256, args: [out + 2048, each_i64_2_i32]}
  - expect: {buffer: out, file: expected/core-select-u64.npy}
