modules: [core-memory-const-param.ptx]
buffers:
  out: {type: u32, count: 16640, memory: gpu0}
steps:
  - launch: {kernel: ld_const_u8, grid: 1, block: 256, args: [out + 0]}
  - launch: {kernel: ld_param_u8, grid: 1, block: 256, args: [out + 1024, -3155014733082185]}
  - launch: {kernel: ld_const_s8, grid: 1, block: 256, args: [out + 2048]}
  - launch: {kernel: ld_param_s8, grid: 1, block: 256, args: [out + 3072, -3155014733082185]}
  - launch: {kernel: ld_const_u16, grid: 1, block: 256, args: [out + 4096]}
  - launch: {kernel: ld_param_u16, grid: 1, block: 256, args: [out + 5120, -3155014733082185]}
  - launch: {kernel: ld_const_s16, grid: 1, block: 256, args: [out + 6144]}
  - launch: {kernel: ld_param_s16, grid: 1, block: 256, args: [out + 7168, -3155014733082185]}
  - launch: {kernel: ld_const_b32, grid: 1, block: 256, args: [out + 8192]}
  - launch: {kernel: ld_param_b32, grid: 1, block: 256, args: [out + 9216, -3155014733082185]}
  - launch: {kernel: ld_const_b64, grid: 1, block: 256, args: [out + 10240]}
  - launch: {kernel: ld_param_b64, grid: 1, block: 256, args: [out + 12288, -3155014733082185]}
  - launch: {kernel: ld_const_v4_s8, grid: 1, block: 256, args: [out + 14336]}
  - launch: {kernel: ld_param_v4_s8, grid: 1, block: 256, args: [out + 18432, -3155014733082185]}
  - launch: {kernel: ld_const_v2_u16, grid: 1, block: 256, args: [out + 22528]}
  - launch: {kernel: ld_param_v2_u16, grid: 1, block: 256, args: [out + 24576, -3155014733082185]}
  - launch: {kernel: ld_const_v4_s16, grid: 1, block: 256, args: [out + 26624]}
  - launch: {kernel: ld_param_v4_s16, grid: 1, block: 256, args: [out + 30720, -3155014733082185]}
  - launch: {kernel: ld_const_v2_f32, grid: 1, block: 256, args: [out + 34816]}
  - launch: {kernel: ld_param_v2_f32, grid: 1, block: 256, args: [out + 36864, -3155014733082185]}
  - launch: {kernel: ld_const_v4_u32, grid: 1, block: 256, args: [out + 38912]}
  - launch: {kernel: ld_const_v2_f64, grid: 1, block: 256, args: [out + 43008]}
  - launch: {kernel: ld_const_s8_in64, grid: 1, block: 256, args: [out + 47104]}
  - launch: {kernel: ld_param_s8_in64, grid: 1, block: 256, args: [out + 49152, -3155014733082185]}
  - launch: {kernel: ld_const_s32_in64, grid: 1, block: 256, args: [out + 51200]}
  - launch: {kernel: ld_param_s32_in64, grid: 1, block: 256, args: [out + 53248, -3155014733082185]}
  - launch: {kernel: ld_const_u32_in64, grid: 1, block: 256, args: [out + 55296]}
  - launch: {kernel: ld_param_u32_in64, grid: 1, block: 256, args: [out + 57344, -3155014733082185]}
  - launch: {kernel: cvta_const, grid: 1, block: 256, args: [out + 59392]}
  - launch: {kernel: ld_param_mixed, grid: 1, block: 256, args: [out + 61440, 200, 0.1, -300, -2.5]}
  - expect: {buffer: out, file: expected/core-memory-const-param.npy}
