name: Bulk reductions
modules: [copies.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  t0: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t1: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t2: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t3: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t4: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t5: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t6: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t7: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t8: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t9: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t10: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t11: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  t12: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
steps:
  - launch: {kernel: reduce_add, grid: 1, block: 64, shared: 8448, args: [{tensor: t0, type: u32, shape: [63, 40], strides: [256], box: [64, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t0, crc32: 0xbc7d10d1}
  - launch: {kernel: reduce_add, grid: 1, block: 64, shared: 8448, args: [{tensor: t1, type: u64, shape: [31, 40], strides: [256], box: [32, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t1, crc32: 0xbed327cb}
  - launch: {kernel: reduce_add, grid: 1, block: 64, shared: 8448, args: [{tensor: t2, type: f32, shape: [63, 40], strides: [256], box: [64, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t2, crc32: 0x880a1cd6}
  - launch: {kernel: reduce_add, grid: 1, block: 64, shared: 8448, args: [{tensor: t3, type: f16, shape: [127, 40], strides: [256], box: [128, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t3, crc32: 0x591256fb}
  - launch: {kernel: reduce_add, grid: 1, block: 64, shared: 8448, args: [{tensor: t4, type: bf16, shape: [127, 40], strides: [256], box: [128, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t4, crc32: 0xd8b0ec56}
  - launch: {kernel: reduce_min, grid: 1, block: 64, shared: 8448, args: [{tensor: t5, type: s32, shape: [63, 40], strides: [256], box: [64, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t5, crc32: 0x6260fd82}
  - launch: {kernel: reduce_max, grid: 1, block: 64, shared: 8448, args: [{tensor: t6, type: f16, shape: [127, 40], strides: [256], box: [128, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t6, crc32: 0x101e2ca5}
  - launch: {kernel: reduce_inc, grid: 1, block: 64, shared: 8448, args: [{tensor: t7, type: u32, shape: [63, 40], strides: [256], box: [64, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t7, crc32: 0xccac170e}
  - launch: {kernel: reduce_dec, grid: 1, block: 64, shared: 8448, args: [{tensor: t8, type: u32, shape: [63, 40], strides: [256], box: [64, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t8, crc32: 0x375cebe3}
  - launch: {kernel: reduce_xor, grid: 1, block: 64, shared: 8448, args: [{tensor: t9, type: u64, shape: [31, 40], strides: [256], box: [32, 32]}, in, 0, 0, 9, 0, 0, 0]}
  - expect: {buffer: t9, crc32: 0x720e9885}
  - launch: {kernel: plain_add_f32, grid: 1, block: 64, shared: 8448, args: [t10, in, 4096]}
  - expect: {buffer: t10, crc32: 0xa9f36c1b}
  - launch: {kernel: plain_add_bf16, grid: 1, block: 64, shared: 8448, args: [t11, in, 4096]}
  - expect: {buffer: t11, crc32: 0xb0748132}
  - launch: {kernel: plain_min_s64, grid: 1, block: 64, shared: 8448, args: [t12, in, 4096]}
  - expect: {buffer: t12, crc32: 0x4c7afc55}
