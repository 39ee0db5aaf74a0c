modules: [core-special-registers.ptx]
buffers:
  out: {type: u32, count: 12361, memory: gpu0}
steps:
  - launch: {kernel: sreg_tid, grid: [2, 3, 4], block: [7, 3, 2], args: [out + 0]}
  - launch: {kernel: sreg_ntid, grid: [2, 3, 4], block: [5, 3, 2], args: [out + 12096]}
  - launch: {kernel: sreg_ctaid, grid: [2, 3, 4], block: [7, 3, 2], args: [out + 20736]}
  - launch: {kernel: sreg_nctaid, grid: [2, 3, 4], block: [5, 3, 2], args: [out + 32832]}
  - launch: {kernel: sreg_laneid, grid: [1, 2, 2], block: [5, 3, 5], args: [out + 41472]}
  - launch: {kernel: sreg_lanemask_eq, grid: [1, 2, 2], block: [5, 3, 5], args: [out + 42672]}
  - launch: {kernel: sreg_lanemask_lt, grid: [1, 2, 2], block: [5, 3, 5], args: [out + 43872]}
  - launch: {kernel: sreg_lanemask_le, grid: [1, 2, 2], block: [5, 3, 5], args: [out + 45072]}
  - launch: {kernel: sreg_lanemask_gt, grid: [1, 2, 2], block: [5, 3, 5], args: [out + 46272]}
  - launch: {kernel: sreg_lanemask_ge, grid: [1, 2, 2], block: [5, 3, 5], args: [out + 47472]}
  - launch: {kernel: warp_size, grid: 1, block: 1, args: [out + 48672]}
  - launch: {kernel: warps_of_3d_block, grid: 2, block: [4, 3, 8], args: [out + 48676]}
  - expect: {buffer: out, file: expected/core-special-registers.npy}
