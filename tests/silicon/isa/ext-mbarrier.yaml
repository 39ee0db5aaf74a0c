modules: [ext-mbarrier.ptx]
buffers:
  out: {type: u32, count: 2048, memory: gpu0}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: mbarrier_test_wait, grid: 1, block: 256, args: [out + 0, each_any32]}
  - launch: {kernel: mbarrier_try_wait, grid: 1, block: 256, args: [out + 1024, each_any32]}
  - launch: {kernel: mbarrier_parity, grid: 1, block: 256, args: [out + 2048, each_any32]}
  - launch: {kernel: mbarrier_arrive_drop, grid: 1, block: 256, args: [out + 3072, each_any32]}
  - launch: {kernel: mbarrier_counts, grid: 1, block: 256, args: [out + 4096, each_any32]}
  - launch: {kernel: cp_async_mbarrier_arrive_noinc, grid: 1, block: 256, args: [out + 7168, each_any32]}
  - expect: {buffer: out, file: expected/ext-mbarrier.npy}
