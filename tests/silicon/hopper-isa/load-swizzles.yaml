name: Swizzled boxes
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
steps:
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [16, 20], swizzle: 32}, t0, 0, 640, 48, 1, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t0, crc32: 0x45a4ca86}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [32, 20], swizzle: 64}, t1, 0, 1280, 48, 1, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t1, crc32: 0xa483a91f}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [64, 20], swizzle: 128}, t2, 0, 2560, 48, 1, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t2, crc32: 0x1db0ca8e}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [64, 12], swizzle: 128}, t3, 384, 1536, 0, 0, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t3, crc32: 0x9e329e53}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [32, 12], swizzle: 128}, t4, 0, 768, 0, 0, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t4, crc32: 0x1ccae3bc}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [24, 12], swizzle: 64}, t5, 0, 576, 0, 0, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t5, crc32: 0x948ddf15}
  - launch: {kernel: load2, grid: 1, block: 64, shared: 8448, args: [{tensor: in, type: f16, shape: [100, 40], strides: [256], box: [8, 12], swizzle: 32}, t6, 0, 192, 0, 0, 0, 0, 0, 0, 0, 0]}
  - expect: {buffer: t6, crc32: 0x41d7e1bc}
