modules: [core-int-div-u64.ptx]
buffers:
  out: {type: u64, count: 1024, memory: gpu0}
  in_i64_2_div: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2_div.npy}}
  in_i64_2_rem: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2_rem.npy}}
steps:
  - launch: {kernel: div_u64, grid: 1, block: 256, args: [out + 0, in_i64_2_div]}
  - launch: {kernel: div_s64, grid: 1, block: 256, args: [out + 2048, in_i64_2_div]}
  - launch: {kernel: rem_u64, grid: 1, block: 256, args: [out + 4096, in_i64_2_div]}
  - launch: {kernel: rem_s64, grid: 1, block: 256, args: [out + 6144, in_i64_2_rem]}
  - expect: {buffer: out, file: expected/core-int-div-u64.npy}
