modules: [core-logic-u64.ptx]
buffers:
  out: {type: u64, count: 2048, memory: gpu0}
  in_i64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
  in_i64_count64: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_count64.npy}}
steps:
  - launch: {kernel: and_b64, grid: 1, block: 256, args: [out + 0, in_i64_2]}
  - launch: {kernel: or_b64, grid: 1, block: 256, args: [out + 2048, in_i64_2]}
  - launch: {kernel: xor_b64, grid: 1, block: 256, args: [out + 4096, in_i64_2]}
  - launch: {kernel: not_b64, grid: 1, block: 256, args: [out + 6144, in_i64]}
  - launch: {kernel: cnot_b64, grid: 1, block: 256, args: [out + 8192, in_i64]}
  - launch: {kernel: shl_b64, grid: 1, block: 256, args: [out + 10240, in_i64_count64]}
  - launch: {kernel: shr_u64, grid: 1, block: 256, args: [out + 12288, in_i64_count64]}
  - launch: {kernel: shr_s64, grid: 1, block: 256, args: [out + 14336, in_i64_count64]}
  - expect: {buffer: out, file: expected/core-logic-u64.npy}
