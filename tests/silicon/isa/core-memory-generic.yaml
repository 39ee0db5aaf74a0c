modules: [core-memory-generic.ptx]
buffers:
  out: {type: u32, count: 20736, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  each_any32_8: {type: u32, count: 2048, memory: gpu0, fill: {file: inputs/each_any32_8.npy}}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: ld_st_generic_global_u8, grid: 1, block: 256, args: [out + 0, each_any32_8, scratch]}
  - launch: {kernel: ld_st_generic_shared_s8, grid: 1, block: 256, args: [out + 3072, each_any32_8]}
  - launch: {kernel: ld_st_generic_local_u16, grid: 1, block: 256, args: [out + 6144, each_any32_8]}
  - launch: {kernel: ld_st_generic_global_s16, grid: 1, block: 256, args: [out + 9216, each_any32_8, scratch]}
  - launch: {kernel: ld_st_generic_shared_b32, grid: 1, block: 256, args: [out + 12288, each_any32_8]}
  - launch: {kernel: ld_st_generic_local_b64, grid: 1, block: 256, args: [out + 15360, each_any32_8]}
  - launch: {kernel: ld_st_generic_global_v4_s8, grid: 1, block: 256, args: [out + 19456, each_any32_8, scratch]}
  - launch: {kernel: ld_st_generic_shared_v2_u16, grid: 1, block: 256, args: [out + 25600, each_any32_8]}
  - launch: {kernel: ld_st_generic_local_v4_s16, grid: 1, block: 256, args: [out + 29696, each_any32_8]}
  - launch: {kernel: ld_st_generic_global_v2_f32, grid: 1, block: 256, args: [out + 35840, each_any32_8, scratch]}
  - launch: {kernel: ld_st_generic_shared_v4_u32, grid: 1, block: 256, args: [out + 39936, each_any32_8]}
  - launch: {kernel: ld_st_generic_local_v2_f64, grid: 1, block: 256, args: [out + 48128, each_any32_8]}
  - launch: {kernel: ld_st_generic_global_s8_in64, grid: 1, block: 256, args: [out + 56320, each_any32_8, scratch]}
  - launch: {kernel: ld_st_generic_shared_s32_in64, grid: 1, block: 256, args: [out + 60416, each_any32_8]}
  - launch: {kernel: ld_st_generic_local_u32_in64, grid: 1, block: 256, args: [out + 64512, each_any32_8]}
  - launch: {kernel: isspacep_of_global, grid: 1, block: 256, args: [out + 68608, scratch]}
  - launch: {kernel: cvta_to_global, grid: 1, block: 256, args: [out + 71680, each_any32, scratch]}
  - launch: {kernel: isspacep_of_shared, grid: 1, block: 256, args: [out + 72704]}
  - launch: {kernel: cvta_to_shared, grid: 1, block: 256, args: [out + 75776, each_any32]}
  - launch: {kernel: isspacep_of_local, grid: 1, block: 256, args: [out + 76800]}
  - launch: {kernel: cvta_to_local, grid: 1, block: 256, args: [out + 79872, each_any32]}
  - launch: {kernel: generic_space_per_lane, grid: 1, block: 256, args: [out + 80896, each_any32, scratch]}
  - expect: {buffer: out, file: expected/core-memory-generic.npy}
