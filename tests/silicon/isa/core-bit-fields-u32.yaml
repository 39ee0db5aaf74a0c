modules: [core-bit-fields-u32.ptx]
buffers:
  out: {type: u32, count: 5888, memory: gpu0}
  in_field32_place32_2: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_field32_place32_2.npy}}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
  in_field32_base32_place32_2: {type: u32, count: 1024, memory: gpu0, fill: {file: inputs/in_field32_base32_place32_2.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
  in_i32_bit_nth: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i32_bit_nth.npy}}
  in_count32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_count32_2.npy}}
  in_i32_count32: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_count32.npy}}
steps:
  - launch: {kernel: bfe_u32, grid: 1, block: 256, args: [out + 0, in_field32_place32_2]}
  - launch: {kernel: bfind_u32, grid: 1, block: 256, args: [out + 1024, in_i32]}
  - launch: {kernel: bfind_shiftamt_u32, grid: 1, block: 256, args: [out + 2048, in_i32]}
  - launch: {kernel: bfe_s32, grid: 1, block: 256, args: [out + 3072, in_field32_place32_2]}
  - launch: {kernel: bfind_s32, grid: 1, block: 256, args: [out + 4096, in_i32]}
  - launch: {kernel: bfind_shiftamt_s32, grid: 1, block: 256, args: [out + 5120, in_i32]}
  - launch: {kernel: bfi_b32, grid: 1, block: 256, args: [out + 6144, in_field32_base32_place32_2]}
  - launch: {kernel: brev_b32, grid: 1, block: 256, args: [out + 7168, in_i32]}
  - launch: {kernel: clz_b32, grid: 1, block: 256, args: [out + 8192, in_i32]}
  - launch: {kernel: popc_b32, grid: 1, block: 256, args: [out + 9216, in_i32]}
  - launch: {kernel: bfind_u64, grid: 1, block: 256, args: [out + 10240, in_i64]}
  - launch: {kernel: bfind_shiftamt_u64, grid: 1, block: 256, args: [out + 11264, in_i64]}
  - launch: {kernel: bfind_s64, grid: 1, block: 256, args: [out + 12288, in_i64]}
  - launch: {kernel: bfind_shiftamt_s64, grid: 1, block: 256, args: [out + 13312, in_i64]}
  - launch: {kernel: clz_b64, grid: 1, block: 256, args: [out + 14336, in_i64]}
  - launch: {kernel: popc_b64, grid: 1, block: 256, args: [out + 15360, in_i64]}
  - launch: {kernel: fns_b32, grid: 1, block: 256, args: [out + 16384, in_i32_bit_nth]}
  - launch: {kernel: bmsk_clamp_b32, grid: 1, block: 256, args: [out + 17408, in_count32_2]}
  - launch: {kernel: szext_clamp_u32, grid: 1, block: 256, args: [out + 18432, in_i32_count32]}
  - launch: {kernel: szext_clamp_s32, grid: 1, block: 256, args: [out + 19456, in_i32_count32]}
  - launch: {kernel: bmsk_wrap_b32, grid: 1, block: 256, args: [out + 20480, in_count32_2]}
  - launch: {kernel: szext_wrap_u32, grid: 1, block: 256, args: [out + 21504, in_i32_count32]}
  - launch: {kernel: szext_wrap_s32, grid: 1, block: 256, args: [out + 22528, in_i32_count32]}
  - expect: {buffer: out, file: expected/core-bit-fields-u32.npy}
