modules: [core-int-div-u32.ptx]
buffers:
  out: {type: u32, count: 2048, memory: gpu0}
  in_i16_2_div: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2_div.npy}}
  in_i32_2_div: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2_div.npy}}
  in_i16_2_rem: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2_rem.npy}}
  in_i32_2_rem: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2_rem.npy}}
steps:
  - launch: {kernel: div_u16, grid: 1, block: 256, args: [out + 0, in_i16_2_div]}
  - launch: {kernel: div_s16, grid: 1, block: 256, args: [out + 1024, in_i16_2_div]}
  - launch: {kernel: div_u32, grid: 1, block: 256, args: [out + 2048, in_i32_2_div]}
  - launch: {kernel: div_s32, grid: 1, block: 256, args: [out + 3072, in_i32_2_div]}
  - launch: {kernel: rem_u16, grid: 1, block: 256, args: [out + 4096, in_i16_2_div]}
  - launch: {kernel: rem_s16, grid: 1, block: 256, args: [out + 5120, in_i16_2_rem]}
  - launch: {kernel: rem_u32, grid: 1, block: 256, args: [out + 6144, in_i32_2_div]}
  - launch: {kernel: rem_s32, grid: 1, block: 256, args: [out + 7168, in_i32_2_rem]}
  - expect: {buffer: out, file: expected/core-int-div-u32.npy}
