modules: [core-atomics-f32.ptx]
buffers:
  out: {type: u32, count: 2048, memory: gpu0}
  scratch: {type: u8, count: 4096, memory: gpu0}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
  each_f32whole_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/each_f32whole_2.npy}}
steps:
  - launch: {kernel: atom_global_add_f32, grid: 1, block: 256, args: [out + 0, in_f32_2, scratch]}
  - launch: {kernel: red_global_add_f32, grid: 1, block: 256, args: [out + 2048, in_f32_2, scratch]}
  - launch: {kernel: atom_global_add_f32_contended, grid: 1, block: 256, args: [out + 3072, each_f32whole_2, scratch]}
  - launch: {kernel: atom_shared_add_f32, grid: 1, block: 256, args: [out + 4096, in_f32_2]}
  - launch: {kernel: red_shared_add_f32, grid: 1, block: 256, args: [out + 6144, in_f32_2]}
  - launch: {kernel: red_shared_add_f32_contended, grid: 1, block: 256, args: [out + 7168, each_f32whole_2]}
  - expect: {buffer: out, file: expected/core-atomics-f32.npy}
