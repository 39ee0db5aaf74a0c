name: Stores of boxes and of bytes
modules: [copies.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  t0: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t1: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t2: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t3: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t4: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t5: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
steps:
  - launch: {kernel: store2, grid: 1, block: 64, shared: 8448, args: [{tensor: t0, type: f16, shape: [100, 40], strides: [256], box: [24, 5]}, in, 0, 8, 3, 0, 0, 0]}
  - expect: {buffer: t0, crc32: 0xa7545f79}
  - launch: {kernel: store2, grid: 1, block: 64, shared: 8448, args: [{tensor: t1, type: f16, shape: [100, 40], strides: [256], box: [64, 16], swizzle: 128}, in, 0, 64, 30, 0, 0, 0]}
  - expect: {buffer: t1, crc32: 0xbedc52ea}
  - launch: {kernel: store2, grid: 1, block: 64, shared: 8448, args: [{tensor: t2, type: f16, shape: [100, 40], strides: [256], box: [16, 8], steps: [1, 3]}, in, 0, 0, 1, 0, 0, 0]}
  - expect: {buffer: t2, crc32: 0x4e9b7c83}
  - launch: {kernel: store3, grid: 1, block: 64, shared: 8448, args: [{tensor: t3, type: u8, shape: [41, 10, 9], strides: [48, 480], box: [32, 3, 4]}, in, 0, 32, 8, 7, 0, 0]}
  - expect: {buffer: t3, crc32: 0x57d2c06c}
  - launch: {kernel: store2, grid: 1, block: 64, shared: 8448, args: [{tensor: t4, type: tf32, shape: [64, 40], box: [64, 8]}, in, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t4, crc32: 0x9a73a176}
  - launch: {kernel: plain_store, grid: 1, block: 64, shared: 8448, args: [t5, in, 1040]}
  - expect: {buffer: t5, crc32: 0xbfd7e35a}
