modules: [core-mov-u32.ptx]
buffers:
  out: {type: u32, count: 4608, memory: gpu0}
  in_i16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2.npy}}
  in_i64: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_i64.npy}}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
steps:
  - launch: {kernel: mov_b32_pack, grid: 1, block: 256, args: [out + 0, in_i16_2]}
  - launch: {kernel: mov_b64_unpack, grid: 1, block: 256, args: [out + 1024, in_i64]}
  - launch: {kernel: mov_b64_unpack_sink, grid: 1, block: 256, args: [out + 3072, in_i64]}
  - launch: {kernel: mov_b32_unpack16, grid: 1, block: 256, args: [out + 4096, in_i32]}
  - launch: {kernel: mov_b64_unpack16, grid: 1, block: 256, args: [out + 6144, in_i64]}
  - launch: {kernel: mov_literals, grid: 1, block: 256, args: [out + 10240]}
  - expect: {buffer: out, file: expected/core-mov-u32.npy}
