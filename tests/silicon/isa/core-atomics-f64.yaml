modules: [core-atomics-f64.ptx]
buffers:
  out: {type: u64, count: 2048, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  in_f64_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/in_f64_2.npy}}
  each_f64whole_2: {type: u64, count: 512, memory: gpu0, fill: {file: inputs/each_f64whole_2.npy}}
steps:
  - launch: {kernel: atom_global_add_f64, grid: 1, block: 256, args: [out + 0, in_f64_2, scratch]}
  - launch: {kernel: red_global_add_f64, grid: 1, block: 256, args: [out + 4096, in_f64_2, scratch]}
  - launch: {kernel: red_global_add_f64_contended, grid: 1, block: 256, args: [out + 6144, each_f64whole_2, scratch]}
  - launch: {kernel: atom_shared_add_f64, grid: 1, block: 256, args: [out + 8192, in_f64_2]}
  - launch: {kernel: red_shared_add_f64, grid: 1, block: 256, args: [out + 12288, in_f64_2]}
  - launch: {kernel: atom_shared_add_f64_contended, grid: 1, block: 256, args: [out + 14336, each_f64whole_2]}
  - expect: {buffer: out, file: expected/core-atomics-f64.npy}
