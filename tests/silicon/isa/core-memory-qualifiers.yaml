modules: [core-memory-qualifiers.ptx]
buffers:
  out: {type: u32, count: 11008, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  each_any32_8: {type: u32, count: 2048, memory: gpu0, fill: {file: inputs/each_any32_8.npy}}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: ld_ca_st_wb_global_b32, grid: 1, block: 256, args: [out + 0, each_any32_8, scratch]}
  - launch: {kernel: ld_cg_st_cg_global_b32, grid: 1, block: 256, args: [out + 3072, each_any32_8, scratch]}
  - launch: {kernel: ld_cs_st_cs_global_b32, grid: 1, block: 256, args: [out + 6144, each_any32_8, scratch]}
  - launch: {kernel: ld_cv_st_wt_global_b32, grid: 1, block: 256, args: [out + 9216, each_any32_8, scratch]}
  - launch: {kernel: ld_weak_st_weak_global_b32, grid: 1, block: 256, args: [out + 12288, each_any32_8, scratch]}
  - launch: {kernel: ld_volatile_st_volatile_global_b32, grid: 1, block: 256, args: [out + 15360, each_any32_8, scratch]}
  - launch: {kernel: ld_relaxed_gpu_st_relaxed_sys_global_b32, grid: 1, block: 256, args: [out + 18432, each_any32_8, scratch]}
  - launch: {kernel: ld_acquire_sys_st_release_gpu_global_b32, grid: 1, block: 256, args: [out + 21504, each_any32_8, scratch]}
  - launch: {kernel: ld_volatile_st_volatile_shared_s16, grid: 1, block: 256, args: [out + 24576, each_any32_8]}
  - launch: {kernel: ld_relaxed_cta_st_relaxed_cta_shared_s16, grid: 1, block: 256, args: [out + 27648, each_any32_8]}
  - launch: {kernel: ld_acquire_cta_st_release_cta_shared_s16, grid: 1, block: 256, args: [out + 30720, each_any32_8]}
  - launch: {kernel: ld_global_nc_s8, grid: 1, block: 256, args: [out + 33792, each_any32_8]}
  - launch: {kernel: ld_global_nc_v4_u32, grid: 1, block: 256, args: [out + 34816, each_any32_8]}
  - launch: {kernel: ld_global_lu_b32, grid: 1, block: 256, args: [out + 38912, each_any32_8]}
  - launch: {kernel: ld_global_nc_L1_no_allocate_L2_128B_b64, grid: 1, block: 256, args: [out + 39936, each_any32_8]}
  - launch: {kernel: ldu_global_u32, grid: 1, block: 256, args: [out + 41984, each_any32_8]}
  - launch: {kernel: prefetch_and_fences, grid: 1, block: 256, args: [out + 43008, each_any32, scratch]}
  - expect: {buffer: out, file: expected/core-memory-qualifiers.npy}
