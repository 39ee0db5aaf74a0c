name: Columns of pixels
modules: [copies.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  t0: {type: u32, count: 2049, memory: gpu0}
  t1: {type: u32, count: 2049, memory: gpu0}
  t2: {type: u32, count: 2049, memory: gpu0}
steps:
  - launch: {kernel: gather4, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [16, 7, 5, 3], box: [16, 50], lower: [-1, -1], upper: [-1, -1]}, t0, 0, 1600, 0, 2, 1, 0, 0, 1, 2, 0]}
  - expect: {buffer: t0, crc32: 0x7af5134c}
  - launch: {kernel: gather4, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [16, 7, 5, 3], box: [16, 40], lower: [0, -2], upper: [-2, 1], steps: [1, 2, 3, 1], swizzle: 32}, t1, 0, 1280, 8, 0, -2, 1, 0, 2, 0, 0]}
  - expect: {buffer: t1, crc32: 0x9b702c4f}
  - launch: {kernel: gather3, grid: 1, block: 64, shared: 8448, args: [{tensor: in, shape: [8, 9, 4], box: [4, 30], lower: [-1], upper: [0]}, t2, 0, 480, 4, 3, 1, 0, 0, 1, 0, 0]}
  - expect: {buffer: t2, crc32: 0x37e1ee03}
