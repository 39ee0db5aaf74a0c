modules: [core-atomics-u32.ptx]
buffers:
  out: {type: u32, count: 24320, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_i16_3: {type: u16, count: 768, memory: gpu0, fill: {file: inputs/in_i16_3.npy}}
  in_i32_3: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i32_3.npy}}
  each_any32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/each_any32_2.npy}}
steps:
  - launch: {kernel: atom_global_and_b32, grid: 1, block: 256, args: [out + 0, in_i32_2, scratch]}
  - launch: {kernel: atom_global_or_b32, grid: 1, block: 256, args: [out + 2048, in_i32_2, scratch]}
  - launch: {kernel: atom_global_xor_b32, grid: 1, block: 256, args: [out + 4096, in_i32_2, scratch]}
  - launch: {kernel: atom_global_add_u32, grid: 1, block: 256, args: [out + 6144, in_i32_2, scratch]}
  - launch: {kernel: atom_global_add_s32, grid: 1, block: 256, args: [out + 8192, in_i32_2, scratch]}
  - launch: {kernel: atom_global_inc_u32, grid: 1, block: 256, args: [out + 10240, in_i32_2, scratch]}
  - launch: {kernel: atom_global_dec_u32, grid: 1, block: 256, args: [out + 12288, in_i32_2, scratch]}
  - launch: {kernel: atom_global_min_u32, grid: 1, block: 256, args: [out + 14336, in_i32_2, scratch]}
  - launch: {kernel: atom_global_min_s32, grid: 1, block: 256, args: [out + 16384, in_i32_2, scratch]}
  - launch: {kernel: atom_global_max_u32, grid: 1, block: 256, args: [out + 18432, in_i32_2, scratch]}
  - launch: {kernel: atom_global_max_s32, grid: 1, block: 256, args: [out + 20480, in_i32_2, scratch]}
  - launch: {kernel: atom_global_exch_b32, grid: 1, block: 256, args: [out + 22528, in_i32_2, scratch]}
  - launch: {kernel: atom_global_cas_b16, grid: 1, block: 256, args: [out + 24576, in_i16_3, scratch]}
  - launch: {kernel: atom_global_cas_b32, grid: 1, block: 256, args: [out + 26624, in_i32_3, scratch]}
  - launch: {kernel: red_global_and_b32, grid: 1, block: 256, args: [out + 28672, in_i32_2, scratch]}
  - launch: {kernel: red_global_or_b32, grid: 1, block: 256, args: [out + 29696, in_i32_2, scratch]}
  - launch: {kernel: red_global_xor_b32, grid: 1, block: 256, args: [out + 30720, in_i32_2, scratch]}
  - launch: {kernel: red_global_add_u32, grid: 1, block: 256, args: [out + 31744, in_i32_2, scratch]}
  - launch: {kernel: red_global_add_s32, grid: 1, block: 256, args: [out + 32768, in_i32_2, scratch]}
  - launch: {kernel: red_global_inc_u32, grid: 1, block: 256, args: [out + 33792, in_i32_2, scratch]}
  - launch: {kernel: red_global_dec_u32, grid: 1, block: 256, args: [out + 34816, in_i32_2, scratch]}
  - launch: {kernel: red_global_min_u32, grid: 1, block: 256, args: [out + 35840, in_i32_2, scratch]}
  - launch: {kernel: red_global_min_s32, grid: 1, block: 256, args: [out + 36864, in_i32_2, scratch]}
  - launch: {kernel: red_global_max_u32, grid: 1, block: 256, args: [out + 37888, in_i32_2, scratch]}
  - launch: {kernel: red_global_max_s32, grid: 1, block: 256, args: [out + 38912, in_i32_2, scratch]}
  - launch: {kernel: atom_acq_rel_gpu_generic_global_add_u32, grid: 1, block: 256, args: [out + 39936, in_i32_2, scratch]}
  - launch: {kernel: atom_global_add_u32_contended, grid: 1, block: 256, args: [out + 41984, each_any32_2, scratch]}
  - launch: {kernel: atom_global_and_b32_contended, grid: 1, block: 256, args: [out + 43008, each_any32_2, scratch]}
  - launch: {kernel: atom_global_xor_b32_contended, grid: 1, block: 256, args: [out + 44032, each_any32_2, scratch]}
  - launch: {kernel: red_global_min_s32_contended, grid: 1, block: 256, args: [out + 45056, each_any32_2, scratch]}
  - launch: {kernel: red_global_inc_u32_contended, grid: 1, block: 256, args: [out + 46080, each_any32_2, scratch]}
  - launch: {kernel: atom_global_dec_u32_contended, grid: 1, block: 256, args: [out + 47104, each_any32_2, scratch]}
  - launch: {kernel: atom_shared_and_b32, grid: 1, block: 256, args: [out + 48128, in_i32_2]}
  - launch: {kernel: atom_shared_or_b32, grid: 1, block: 256, args: [out + 50176, in_i32_2]}
  - launch: {kernel: atom_shared_xor_b32, grid: 1, block: 256, args: [out + 52224, in_i32_2]}
  - launch: {kernel: atom_shared_add_u32, grid: 1, block: 256, args: [out + 54272, in_i32_2]}
  - launch: {kernel: atom_shared_add_s32, grid: 1, block: 256, args: [out + 56320, in_i32_2]}
  - launch: {kernel: atom_shared_inc_u32, grid: 1, block: 256, args: [out + 58368, in_i32_2]}
  - launch: {kernel: atom_shared_dec_u32, grid: 1, block: 256, args: [out + 60416, in_i32_2]}
  - launch: {kernel: atom_shared_min_u32, grid: 1, block: 256, args: [out + 62464, in_i32_2]}
  - launch: {kernel: atom_shared_min_s32, grid: 1, block: 256, args: [out + 64512, in_i32_2]}
  - launch: {kernel: atom_shared_max_u32, grid: 1, block: 256, args: [out + 66560, in_i32_2]}
  - launch: {kernel: atom_shared_max_s32, grid: 1, block: 256, args: [out + 68608, in_i32_2]}
  - launch: {kernel: atom_shared_exch_b32, grid: 1, block: 256, args: [out + 70656, in_i32_2]}
  - launch: {kernel: atom_shared_cas_b16, grid: 1, block: 256, args: [out + 72704, in_i16_3]}
  - launch: {kernel: atom_shared_cas_b32, grid: 1, block: 256, args: [out + 74752, in_i32_3]}
  - launch: {kernel: red_shared_and_b32, grid: 1, block: 256, args: [out + 76800, in_i32_2]}
  - launch: {kernel: red_shared_or_b32, grid: 1, block: 256, args: [out + 77824, in_i32_2]}
  - launch: {kernel: red_shared_xor_b32, grid: 1, block: 256, args: [out + 78848, in_i32_2]}
  - launch: {kernel: red_shared_add_u32, grid: 1, block: 256, args: [out + 79872, in_i32_2]}
  - launch: {kernel: red_shared_add_s32, grid: 1, block: 256, args: [out + 80896, in_i32_2]}
  - launch: {kernel: red_shared_inc_u32, grid: 1, block: 256, args: [out + 81920, in_i32_2]}
  - launch: {kernel: red_shared_dec_u32, grid: 1, block: 256, args: [out + 82944, in_i32_2]}
  - launch: {kernel: red_shared_min_u32, grid: 1, block: 256, args: [out + 83968, in_i32_2]}
  - launch: {kernel: red_shared_min_s32, grid: 1, block: 256, args: [out + 84992, in_i32_2]}
  - launch: {kernel: red_shared_max_u32, grid: 1, block: 256, args: [out + 86016, in_i32_2]}
  - launch: {kernel: red_shared_max_s32, grid: 1, block: 256, args: [out + 87040, in_i32_2]}
  - launch: {kernel: atom_acq_rel_gpu_generic_shared_add_u32, grid: 1, block: 256, args: [out + 88064, in_i32_2]}
  - launch: {kernel: red_shared_add_u32_contended, grid: 1, block: 256, args: [out + 90112, each_any32_2]}
  - launch: {kernel: red_shared_and_b32_contended, grid: 1, block: 256, args: [out + 91136, each_any32_2]}
  - launch: {kernel: red_shared_xor_b32_contended, grid: 1, block: 256, args: [out + 92160, each_any32_2]}
  - launch: {kernel: atom_shared_min_s32_contended, grid: 1, block: 256, args: [out + 93184, each_any32_2]}
  - launch: {kernel: atom_shared_inc_u32_contended, grid: 1, block: 256, args: [out + 94208, each_any32_2]}
  - launch: {kernel: red_shared_dec_u32_contended, grid: 1, block: 256, args: [out + 95232, each_any32_2]}
  - launch: {kernel: red_release_sys_global_max_s32, grid: 1, block: 256, args: [out + 96256, in_i32_2, scratch]}
  - expect: {buffer: out, file: expected/core-atomics-u32.npy}
