name: Maps that a kernel builds
modules: [copies.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  t0: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  map0: {size: 128, memory: gpu0}
  t1: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  map1: {size: 128, memory: gpu0}
  t2: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  map2: {size: 128, memory: gpu0}
  t3: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  map3: {size: 128, memory: gpu0}
  t4: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  map4: {size: 128, memory: gpu0}
  t5: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  map5: {size: 128, memory: gpu0}
  t6: {type: u32, count: 2560, memory: gpu0, fill: {random: 2, min: 0, max: 4294967295}}
  map6: {size: 128, memory: gpu0}
steps:
  - launch: {kernel: own_map2, grid: 1, block: 64, shared: 8448, args: [t0, in, map0]}
  - expect: {buffer: t0, crc32: 0x2ce903b8}
  - launch: {kernel: own_map4, grid: 1, block: 64, shared: 8448, args: [t1, in, map1]}
  - expect: {buffer: t1, crc32: 0x1b89998b}
  - launch: {kernel: own_map6, grid: 1, block: 64, shared: 8448, args: [t2, in, map2]}
  - expect: {buffer: t2, crc32: 0xd22a977a}
  - launch: {kernel: own_map7, grid: 1, block: 64, shared: 8448, args: [t3, in, map3]}
  - expect: {buffer: t3, crc32: 0x5425f9f4}
  - launch: {kernel: own_map10, grid: 1, block: 64, shared: 8448, args: [t4, in, map4]}
  - expect: {buffer: t4, crc32: 0x82e35468}
  - launch: {kernel: own_map9, grid: 1, block: 64, shared: 8448, args: [t5, in, map5]}
  - expect: {buffer: t5, crc32: 0x70c8de47}
  - launch: {kernel: own_map8, grid: 1, block: 64, shared: 8448, args: [t6, in, map6]}
  - expect: {buffer: t6, crc32: 0x5425f9f4}
