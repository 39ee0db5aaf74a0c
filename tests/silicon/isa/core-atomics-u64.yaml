modules: [core-atomics-u64.ptx]
buffers:
  out: {type: u64, count: 15872, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  in_i64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_i64_2.npy}}
  in_i64_3: {type: u64, count: 768, memory: gpu0, fill: {file: inputs/in_i64_3.npy}}
  each_any64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/each_any64_2.npy}}
steps:
  - launch: {kernel: atom_global_and_b64, grid: 1, block: 256, args: [out + 0, in_i64_2, scratch]}
  - launch: {kernel: atom_global_or_b64, grid: 1, block: 256, args: [out + 4096, in_i64_2, scratch]}
  - launch: {kernel: atom_global_xor_b64, grid: 1, block: 256, args: [out + 8192, in_i64_2, scratch]}
  - launch: {kernel: atom_global_add_u64, grid: 1, block: 256, args: [out + 12288, in_i64_2, scratch]}
  - launch: {kernel: atom_global_min_u64, grid: 1, block: 256, args: [out + 16384, in_i64_2, scratch]}
  - launch: {kernel: atom_global_min_s64, grid: 1, block: 256, args: [out + 20480, in_i64_2, scratch]}
  - launch: {kernel: atom_global_max_u64, grid: 1, block: 256, args: [out + 24576, in_i64_2, scratch]}
  - launch: {kernel: atom_global_max_s64, grid: 1, block: 256, args: [out + 28672, in_i64_2, scratch]}
  - launch: {kernel: atom_global_exch_b64, grid: 1, block: 256, args: [out + 32768, in_i64_2, scratch]}
  - launch: {kernel: atom_global_cas_b64, grid: 1, block: 256, args: [out + 36864, in_i64_3, scratch]}
  - launch: {kernel: red_global_and_b64, grid: 1, block: 256, args: [out + 40960, in_i64_2, scratch]}
  - launch: {kernel: red_global_or_b64, grid: 1, block: 256, args: [out + 43008, in_i64_2, scratch]}
  - launch: {kernel: red_global_xor_b64, grid: 1, block: 256, args: [out + 45056, in_i64_2, scratch]}
  - launch: {kernel: red_global_add_u64, grid: 1, block: 256, args: [out + 47104, in_i64_2, scratch]}
  - launch: {kernel: red_global_min_u64, grid: 1, block: 256, args: [out + 49152, in_i64_2, scratch]}
  - launch: {kernel: red_global_min_s64, grid: 1, block: 256, args: [out + 51200, in_i64_2, scratch]}
  - launch: {kernel: red_global_max_u64, grid: 1, block: 256, args: [out + 53248, in_i64_2, scratch]}
  - launch: {kernel: red_global_max_s64, grid: 1, block: 256, args: [out + 55296, in_i64_2, scratch]}
  - launch: {kernel: red_global_add_u64_contended, grid: 1, block: 256, args: [out + 57344, each_any64_2, scratch]}
  - launch: {kernel: red_global_or_b64_contended, grid: 1, block: 256, args: [out + 59392, each_any64_2, scratch]}
  - launch: {kernel: atom_global_max_u64_contended, grid: 1, block: 256, args: [out + 61440, each_any64_2, scratch]}
  - launch: {kernel: atom_shared_and_b64, grid: 1, block: 256, args: [out + 63488, in_i64_2]}
  - launch: {kernel: atom_shared_or_b64, grid: 1, block: 256, args: [out + 67584, in_i64_2]}
  - launch: {kernel: atom_shared_xor_b64, grid: 1, block: 256, args: [out + 71680, in_i64_2]}
  - launch: {kernel: atom_shared_add_u64, grid: 1, block: 256, args: [out + 75776, in_i64_2]}
  - launch: {kernel: atom_shared_min_u64, grid: 1, block: 256, args: [out + 79872, in_i64_2]}
  - launch: {kernel: atom_shared_min_s64, grid: 1, block: 256, args: [out + 83968, in_i64_2]}
  - launch: {kernel: atom_shared_max_u64, grid: 1, block: 256, args: [out + 88064, in_i64_2]}
  - launch: {kernel: atom_shared_max_s64, grid: 1, block: 256, args: [out + 92160, in_i64_2]}
  - launch: {kernel: atom_shared_exch_b64, grid: 1, block: 256, args: [out + 96256, in_i64_2]}
  - launch: {kernel: atom_shared_cas_b64, grid: 1, block: 256, args: [out + 100352, in_i64_3]}
  - launch: {kernel: red_shared_and_b64, grid: 1, block: 256, args: [out + 104448, in_i64_2]}
  - launch: {kernel: red_shared_or_b64, grid: 1, block: 256, args: [out + 106496, in_i64_2]}
  - launch: {kernel: red_shared_xor_b64, grid: 1, block: 256, args: [out + 108544, in_i64_2]}
  - launch: {kernel: red_shared_add_u64, grid: 1, block: 256, args: [out + 110592, in_i64_2]}
  - launch: {kernel: red_shared_min_u64, grid: 1, block: 256, args: [out + 112640, in_i64_2]}
  - launch: {kernel: red_shared_min_s64, grid: 1, block: 256, args: [out + 114688, in_i64_2]}
  - launch: {kernel: red_shared_max_u64, grid: 1, block: 256, args: [out + 116736, in_i64_2]}
  - launch: {kernel: red_shared_max_s64, grid: 1, block: 256, args: [out + 118784, in_i64_2]}
  - launch: {kernel: atom_shared_add_u64_contended, grid: 1, block: 256, args: [out + 120832, each_any64_2]}
  - launch: {kernel: atom_shared_or_b64_contended, grid: 1, block: 256, args: [out + 122880, each_any64_2]}
  - launch: {kernel: red_shared_max_u64_contended, grid: 1, block: 256, args: [out + 124928, each_any64_2]}
  - expect: {buffer: out, file: expected/core-atomics-u64.npy}
