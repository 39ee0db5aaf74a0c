name: Stores of pixels
modules: [copies.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  t0: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
steps:
  - launch: {kernel: scatter4, grid: 1, block: 64, shared: 8448, args: [{tensor: t0, type: f16, shape: [16, 7, 5, 3], box: [16, 30], lower: [0, 0], upper: [-1, -1]}, in, 0, 0, 2, 1, 0, 0]}
  - expect: {buffer: t0, crc32: 0x20fdd7cf}
