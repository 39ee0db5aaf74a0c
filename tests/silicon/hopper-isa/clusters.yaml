name: Clusters
modules: [clusters.ptx]
buffers:
  in: {type: u32, count: 8192, memory: gpu0, fill: {random: 1, min: 0, max: 4294967295}}
  t0: {type: u32, count: 1536, memory: gpu0, fill: 0}
  t1: {type: u32, count: 96, memory: gpu0, fill: 0}
  t2: {type: u32, count: 6144, memory: gpu0}
  t3: {type: u32, count: 16384, memory: gpu0}
  t4: {type: u32, count: 4096, memory: gpu0}
  t5: {type: u32, count: 4096, memory: gpu0}
  t6: {type: u32, count: 4096, memory: gpu0}
  t7: {type: u32, count: 10, memory: gpu0, fill: 0}
steps:
  - launch: {kernel: places, grid: [4, 2, 6], cluster: [2, 2, 2], block: 1, shared: 2056, args: [t0]}
  - expect: {buffer: t0, crc32: 0xefc29686}
  - launch: {kernel: places, grid: 3, block: 1, shared: 2056, args: [t1]}
  - expect: {buffer: t1, crc32: 0x1ad64933}
  - launch: {kernel: accesses, grid: 12, cluster: 3, block: 128, shared: 2056, args: [t2]}
  - expect: {buffer: t2, crc32: 0xdb02c188}
  - launch: {kernel: accesses, grid: 32, cluster: 16, block: 128, shared: 2056, args: [t3]}
  - expect: {buffer: t3, crc32: 0xd51b3303}
  - launch: {kernel: stores, grid: 8, cluster: 4, block: 128, shared: 2056, args: [t4]}
  - expect: {buffer: t4, crc32: 0x0d3ad514}
  - launch: {kernel: copies, grid: 8, cluster: 2, block: 64, shared: 2056, args: [t5]}
  - expect: {buffer: t5, crc32: 0xca133a2e}
  - launch: {kernel: multicast, grid: 8, cluster: 4, block: 64, shared: 2056, args: [t6, in, {tensor: in, shape: [32, 256], box: [32, 8], swizzle: 128}]}
  - expect: {buffer: t6, crc32: 0x8b954c0c}
  - launch: {kernel: relay, grid: 10, cluster: 5, block: 96, shared: 2056, args: [t7]}
  - expect: {buffer: t7, crc32: 0xe747a534}
