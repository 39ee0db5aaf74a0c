modules: [ext-cp-async.ptx]
buffers:
  out: {type: u32, count: 6912, memory: gpu0}
  each_any32_8: {type: u32, count: 2048, memory: gpu0, fill: {file: inputs/each_any32_8.npy}}
steps:
  - launch: {kernel: cp_async_ca_4, grid: 1, block: 256, args: [out + 0, each_any32_8]}
  - launch: {kernel: cp_async_ca_8, grid: 1, block: 256, args: [out + 4096, each_any32_8]}
  - launch: {kernel: cp_async_ca_16, grid: 1, block: 256, args: [out + 8192, each_any32_8]}
  - launch: {kernel: cp_async_cg_16, grid: 1, block: 256, args: [out + 12288, each_any32_8]}
  - launch: {kernel: cp_async_cg_16_ignore_source, grid: 1, block: 256, args: [out + 16384, each_any32_8]}
  - launch: {kernel: cp_async_ca_16_source_size, grid: 1, block: 256, args: [out + 20480, each_any32_8]}
  - launch: {kernel: cp_async_groups, grid: 1, block: 256, args: [out + 24576, each_any32_8]}
  - expect: {buffer: out, file: expected/ext-cp-async.npy}
