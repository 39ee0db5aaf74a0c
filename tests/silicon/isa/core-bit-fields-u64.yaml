modules: [core-bit-fields-u64.ptx]
buffers:
  out: {type: u64, count: 1024, memory: gpu0}
  in_field64_place64_2: {type: u64, count: 768, memory: gpu0, fill: {file: inputs/in_field64_place64_2.npy}}
  in_field64_base64_place64_2: {type: u64, count: 1024, memory: gpu0, fill: {file: inputs/in_field64_base64_place64_2.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
steps:
  - launch: {kernel: bfe_u64, grid: 1, block: 256, args: [out + 0, in_field64_place64_2]}
  - launch: {kernel: bfe_s64, grid: 1, block: 256, args: [out + 2048, in_field64_place64_2]}
  - launch: {kernel: bfi_b64, grid: 1, block: 256, args: [out + 4096, in_field64_base64_place64_2]}
  - launch: {kernel: brev_b64, grid: 1, block: 256, args: [out + 6144, in_i64]}
  - expect: {buffer: out, file: expected/core-bit-fields-u64.npy}
