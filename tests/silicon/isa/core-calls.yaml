modules: [core-calls.ptx]
buffers:
  out: {type: u32, count: 2560, memory: gpu0}
  each_any32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/each_any32.npy}}
  each_any32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/each_any32_2.npy}}
steps:
  - launch: {kernel: call_direct, grid: 1, block: 256, args: [out + 0, each_any32]}
  - launch: {kernel: call_divergent, grid: 1, block: 256, args: [out + 1024, each_any32]}
  - launch: {kernel: call_registers, grid: 1, block: 256, args: [out + 2048, each_any32_2]}
  - launch: {kernel: call_struct, grid: 1, block: 256, args: [out + 3072, each_any32_2]}
  - launch: {kernel: call_pointer_to_local, grid: 1, block: 256, args: [out + 5120, each_any32]}
  - launch: {kernel: call_recursive, grid: 1, block: 256, args: [out + 6144, each_any32]}
  - launch: {kernel: call_recursive_frames, grid: 1, block: 256, args: [out + 7168, each_any32]}
  - launch: {kernel: call_indirect_prototype, grid: 1, block: 256, args: [out + 8192, each_any32]}
  - launch: {kernel: call_indirect_table, grid: 1, block: 256, args: [out + 9216, each_any32]}
  - expect: {buffer: out, file: expected/core-calls.npy}
