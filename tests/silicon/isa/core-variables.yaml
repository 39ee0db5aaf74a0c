modules: [core-variables.ptx]
buffers:
  out: {type: u32, count: 4608, memory: gpu0}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
steps:
  - launch: {kernel: global_initialised, grid: 1, block: 256, args: [out + 0]}
  - launch: {kernel: const_initialised, grid: 1, block: 256, args: [out + 2048]}
  - launch: {kernel: global_float_initialisers, grid: 1, block: 256, args: [out + 4096]}
  - launch: {kernel: global_pointer_initialiser, grid: 1, block: 256, args: [out + 10240]}
  - launch: {kernel: global_written, grid: 1, block: 256, args: [out + 11264, each_any32]}
  - launch: {kernel: shared_dynamic, grid: 1, block: 256, shared: 1024, args: [out + 12288, each_any32]}
  - launch: {kernel: nested_scopes, grid: 1, block: 256, args: [out + 14336, each_any32]}
  - expect: {buffer: out, file: expected/core-variables.npy}
