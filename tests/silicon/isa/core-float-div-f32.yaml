modules: [core-float-div-f32.ptx]
buffers:
  out: {type: u32, count: 4608, memory: gpu0}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
  in_f32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32.npy}}
steps:
  - launch: {kernel: div_rn_f32, grid: 1, block: 256, args: [out + 0, in_f32_2]}
  - launch: {kernel: div_rz_f32, grid: 1, block: 256, args: [out + 1024, in_f32_2]}
  - launch: {kernel: div_rm_f32, grid: 1, block: 256, args: [out + 2048, in_f32_2]}
  - launch: {kernel: div_rp_f32, grid: 1, block: 256, args: [out + 3072, in_f32_2]}
  - launch: {kernel: div_rn_ftz_f32, grid: 1, block: 256, args: [out + 4096, in_f32_2]}
  - launch: {kernel: div_rm_ftz_f32, grid: 1, block: 256, args: [out + 5120, in_f32_2]}
  - launch: {kernel: rcp_rn_f32, grid: 1, block: 256, args: [out + 6144, in_f32]}
  - launch: {kernel: rcp_rz_f32, grid: 1, block: 256, args: [out + 7168, in_f32]}
  - launch: {kernel: rcp_rm_f32, grid: 1, block: 256, args: [out + 8192, in_f32]}
  - launch: {kernel: rcp_rp_f32, grid: 1, block: 256, args: [out + 9216, in_f32]}
  - launch: {kernel: rcp_rn_ftz_f32, grid: 1, block: 256, args: [out + 10240, in_f32]}
  - launch: {kernel: rcp_rm_ftz_f32, grid: 1, block: 256, args: [out + 11264, in_f32]}
  - launch: {kernel: sqrt_rn_f32, grid: 1, block: 256, args: [out + 12288, in_f32]}
  - launch: {kernel: sqrt_rz_f32, grid: 1, block: 256, args: [out + 13312, in_f32]}
  - launch: {kernel: sqrt_rm_f32, grid: 1, block: 256, args: [out + 14336, in_f32]}
  - launch: {kernel: sqrt_rp_f32, grid: 1, block: 256, args: [out + 15360, in_f32]}
  - launch: {kernel: sqrt_rn_ftz_f32, grid: 1, block: 256, args: [out + 16384, in_f32]}
  - launch: {kernel: sqrt_rm_ftz_f32, grid: 1, block: 256, args: [out + 17408, in_f32]}
  - expect: {buffer: out, file: expected/core-float-div-f32.npy}
