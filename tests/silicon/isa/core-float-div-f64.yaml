modules: [core-float-div-f64.ptx]
buffers:
  out: {type: u64, count: 3072, memory: gpu0}
  in_f64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_f64_2.npy}}
  in_f64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64.npy}}
steps:
  - launch: {kernel: div_rn_f64, grid: 1, block: 256, args: [out + 0, in_f64_2]}
  - launch: {kernel: div_rz_f64, grid: 1, block: 256, args: [out + 2048, in_f64_2]}
  - launch: {kernel: div_rm_f64, grid: 1, block: 256, args: [out + 4096, in_f64_2]}
  - launch: {kernel: div_rp_f64, grid: 1, block: 256, args: [out + 6144, in_f64_2]}
  - launch: {kernel: rcp_rn_f64, grid: 1, block: 256, args: [out + 8192, in_f64]}
  - launch: {kernel: rcp_rz_f64, grid: 1, block: 256, args: [out + 10240, in_f64]}
  - launch: {kernel: rcp_rm_f64, grid: 1, block: 256, args: [out + 12288, in_f64]}
  - launch: {kernel: rcp_rp_f64, grid: 1, block: 256, args: [out + 14336, in_f64]}
  - launch: {kernel: sqrt_rn_f64, grid: 1, block: 256, args: [out + 16384, in_f64]}
  - launch: {kernel: sqrt_rz_f64, grid: 1, block: 256, args: [out + 18432, in_f64]}
  - launch: {kernel: sqrt_rm_f64, grid: 1, block: 256, args: [out + 20480, in_f64]}
  - launch: {kernel: sqrt_rp_f64, grid: 1, block: 256, args: [out + 22528, in_f64]}
  - expect: {buffer: out, file: expected/core-float-div-f64.npy}
