modules: [core-float-basic-f64.ptx]
buffers:
  out: {type: u64, count: 4352, memory: gpu0}
  in_f64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_f64_2.npy}}
  in_f64a_f64b_f64c: {type: u64, count: 768, memory: gpu0, fill: {file: inputs/in_f64a_f64b_f64c.npy}}
steps:
  - launch: {kernel: add_rn_f64, grid: 1, block: 256, args: [out + 0, in_f64_2]}
  - launch: {kernel: add_rz_f64, grid: 1, block: 256, args: [out + 2048, in_f64_2]}
  - launch: {kernel: add_rm_f64, grid: 1, block: 256, args: [out + 4096, in_f64_2]}
  - launch: {kernel: add_rp_f64, grid: 1, block: 256, args: [out + 6144, in_f64_2]}
  - launch: {kernel: sub_rn_f64, grid: 1, block: 256, args: [out + 8192, in_f64_2]}
  - launch: {kernel: sub_rz_f64, grid: 1, block: 256, args: [out + 10240, in_f64_2]}
  - launch: {kernel: sub_rm_f64, grid: 1, block: 256, args: [out + 12288, in_f64_2]}
  - launch: {kernel: sub_rp_f64, grid: 1, block: 256, args: [out + 14336, in_f64_2]}
  - launch: {kernel: mul_rn_f64, grid: 1, block: 256, args: [out + 16384, in_f64_2]}
  - launch: {kernel: mul_rz_f64, grid: 1, block: 256, args: [out + 18432, in_f64_2]}
  - launch: {kernel: mul_rm_f64, grid: 1, block: 256, args: [out + 20480, in_f64_2]}
  - launch: {kernel: mul_rp_f64, grid: 1, block: 256, args: [out + 22528, in_f64_2]}
  - launch: {kernel: fma_rn_f64, grid: 1, block: 256, args: [out + 24576, in_f64a_f64b_f64c]}
  - launch: {kernel: fma_rz_f64, grid: 1, block: 256, args: [out + 26624, in_f64a_f64b_f64c]}
  - launch: {kernel: fma_rm_f64, grid: 1, block: 256, args: [out + 28672, in_f64a_f64b_f64c]}
  - launch: {kernel: fma_rp_f64, grid: 1, block: 256, args: [out + 30720, in_f64a_f64b_f64c]}
  - launch: {kernel: mad_rn_f64, grid: 1, block: 256, args: [out + 32768, in_f64a_f64b_f64c]}
  - expect: {buffer: out, file: expected/core-float-basic-f64.npy}
