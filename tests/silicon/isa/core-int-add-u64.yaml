modules: [core-int-add-u64.ptx]
buffers:
  out: {type: u64, count: 4864, memory: gpu0}
  in_i64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
  in_i64_3: {type: u64, count: 768, memory: gpu0, fill: {file: inputs/in_i64_3.npy}}
steps:
  - launch: {kernel: add_s64, grid: 1, block: 256, args: [out + 0, in_i64_2]}
  - launch: {kernel: sub_s64, grid: 1, block: 256, args: [out + 2048, in_i64_2]}
  - launch: {kernel: min_u64, grid: 1, block: 256, args: [out + 4096, in_i64_2]}
  - launch: {kernel: min_s64, grid: 1, block: 256, args: [out + 6144, in_i64_2]}
  - launch: {kernel: max_u64, grid: 1, block: 256, args: [out + 8192, in_i64_2]}
  - launch: {kernel: max_s64, grid: 1, block: 256, args: [out + 10240, in_i64_2]}
  - launch: {kernel: abs_s64, grid: 1, block: 256, args: [out + 12288, in_i64]}
  - launch: {kernel: neg_s64, grid: 1, block: 256, args: [out + 14336, in_i64]}
  - launch: {kernel: sad_u64, grid: 1, block: 256, args: [out + 16384, in_i64_3]}
  - launch: {kernel: sad_s64, grid: 1, block: 256, args: [out + 18432, in_i64_3]}
  - launch: {kernel: add_cc_chain_s64, grid: 1, block: 256, args: [out + 20480, in_i64_3]}
  - launch: {kernel: sub_cc_chain_s64, grid: 1, block: 256, args: [out + 26624, in_i64_3]}
  - launch: {kernel: mad_cc_chain_s64, grid: 1, block: 256, args: [out + 32768, in_i64_3]}
  - expect: {buffer: out, file: expected/core-int-add-u64.npy}
