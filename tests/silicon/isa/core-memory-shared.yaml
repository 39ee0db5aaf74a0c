modules: [core-memory-shared.ptx]
buffers:
  out: {type: u32, count: 17152, memory: gpu0}
  each_any32_8: {type: u32, count: 2048, memory: gpu0, fill: {file: inputs/each_any32_8.npy}}
steps:
  - launch: {kernel: ld_st_shared_u8, grid: 1, block: 256, args: [out + 0, each_any32_8]}
  - launch: {kernel: ld_st_shared_s8, grid: 1, block: 256, args: [out + 3072, each_any32_8]}
  - launch: {kernel: ld_st_shared_u16, grid: 1, block: 256, args: [out + 6144, each_any32_8]}
  - launch: {kernel: ld_st_shared_s16, grid: 1, block: 256, args: [out + 9216, each_any32_8]}
  - launch: {kernel: ld_st_shared_b32, grid: 1, block: 256, args: [out + 12288, each_any32_8]}
  - launch: {kernel: ld_st_shared_b64, grid: 1, block: 256, args: [out + 15360, each_any32_8]}
  - launch: {kernel: ld_st_shared_v4_s8, grid: 1, block: 256, args: [out + 19456, each_any32_8]}
  - launch: {kernel: ld_st_shared_v2_u16, grid: 1, block: 256, args: [out + 25600, each_any32_8]}
  - launch: {kernel: ld_st_shared_v4_s16, grid: 1, block: 256, args: [out + 29696, each_any32_8]}
  - launch: {kernel: ld_st_shared_v2_f32, grid: 1, block: 256, args: [out + 35840, each_any32_8]}
  - launch: {kernel: ld_st_shared_v4_u32, grid: 1, block: 256, args: [out + 39936, each_any32_8]}
  - launch: {kernel: ld_st_shared_v2_f64, grid: 1, block: 256, args: [out + 48128, each_any32_8]}
  - launch: {kernel: ld_st_shared_s8_in64, grid: 1, block: 256, args: [out + 56320, each_any32_8]}
  - launch: {kernel: ld_st_shared_s32_in64, grid: 1, block: 256, args: [out + 60416, each_any32_8]}
  - launch: {kernel: ld_st_shared_u32_in64, grid: 1, block: 256, args: [out + 64512, each_any32_8]}
  - expect: {buffer: out, file: expected/core-memory-shared.npy}
