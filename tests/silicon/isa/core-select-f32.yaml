modules: [core-select-f32.ptx]
buffers:
  out: {type: u32, count: 768, memory: gpu0}
  in_i16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2.npy}}
  in_f32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f32_2.npy}}
steps:
  - launch: {kernel: set_eq_f32_b16, grid: 1, block: 256, args: [out + 0, in_i16_2]}
  - launch: {kernel: set_le_f32_f32, grid: 1, block: 256, args: [out + 1024, in_f32_2]}
  - launch: {kernel: selp_f32, grid: 1, block: 256, args: [out + 2048, in_f32_2]}
  - expect: {buffer: out, file: expected/core-select-f32.npy}
