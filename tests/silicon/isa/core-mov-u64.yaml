modules: [core-mov-u64.ptx]
buffers:
  out: {type: u64, count: 512, memory: gpu0}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  each_any16_4: {type: u16, count: 1024, memory: gpu0, fill: {file: inputs/each_any16_4.npy}}
steps:
  - launch: {kernel: mov_b64_pack, grid: 1, block: 256, args: [out + 0, in_i32_2]}
  - launch: {kernel: mov_b64_pack4, grid: 1, block: 256, args: [out + 2048, each_any16_4]}
  - expect: {buffer: out, file: expected/core-mov-u64.npy}
