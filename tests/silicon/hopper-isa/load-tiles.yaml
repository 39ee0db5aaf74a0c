name: Boxes of tensors, within their edges and past them
modules: [copies.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  t0: {type: u32, count: 2049, memory: gpu0}
  t1: {type: u32, count: 2049, memory: gpu0}
  t2: {type: u32, count: 2049, memory: gpu0}
  t3: {type: u32, count: 2049, memory: gpu0}
  t4: {type: u32, count: 2049, memory: gpu0}
  t5: {type: u32, count: 2049, memory: gpu0}
  t6: {type: u32, count: 2049, memory: gpu0}
  t7: {type: u32, count: 2049, memory: gpu0}
  t8: {type: u32, count: 2049, memory: gpu0}
  t9: {type: u32, count: 2049, memory: gpu0}
  t10: {type: u32, count: 2049, memory: gpu0}
  t11: {type: u32, count: 2049, memory: gpu0}
steps:
  - launch: {kernel: load1, grid: 1, block: 64, shared: 8448, args: [{tensor: in, shape: [1001], box: [64]}, t0, 0, 256, 960, 0, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t0, crc32: 0xe09b4970}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [24, 5]}, t1, 0, 240, 8, 3, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t1, crc32: 0x75d66407}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [32, 8]}, t2, 0, 512, 80, 36, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t2, crc32: 0xf0b777b9}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [32, 8], outside: nan}, t3, 0, 512, -8, -2, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t3, crc32: 0x28f4f2de}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [32, 8]}, t4, 0, 512, 200, 0, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t4, crc32: 0x9cdf623f}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f32, shape: [50, 40], strides: [256], box: [8, 8], outside: nan}, t5, 0, 256, 44, -1, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t5, crc32: 0xdec3a25e}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f64, shape: [25, 40], strides: [256], box: [4, 8], outside: nan}, t6, 0, 256, 22, -1, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t6, crc32: 0xdec3a25e}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: bf16, shape: [100, 40], strides: [256], box: [16, 8], outside: nan}, t7, 0, 256, 96, -1, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t7, crc32: 0x806c6d14}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: tf32, shape: [64, 40], box: [64, 32]}, t8, 0, 8192, 0, 0, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t8, crc32: 0xc4ca6841}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [16, 8], steps: [1, 3]}, t9, 0, 96, 0, 35, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t9, crc32: 0x9b0e9b4e}
  - launch: {kernel: load3, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: u8, shape: [48, 10, 9], box: [32, 3, 4]}, t10, 0, 384, 32, 8, -1, 0, 0, 0, 0, 0]}
  - expect: {buffer: t10, crc32: 0xf5aebc59}
  - launch: {kernel: load5, grid: 1, block: 64, shared: 8448, args: [{tensor: in, shape: [8, 4, 4, 4, 4], box: [4, 2, 3, 2, 2]}, t11, 0, 384, 4, 3, 1, 0, 2, 0, 0, 0]}
  - expect: {buffer: t11, crc32: 0xdc950157}
