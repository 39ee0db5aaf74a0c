name: A cluster's barriers and shared memory
modules: [engines.ptx]
buffers:
  out: {size: 4096, memory: gpu0}
steps:
  - launch: {name: rally_of_warps, kernel: rally, grid: 1, cluster: 1, block: 64, shared: 120000, args: [0, 200]}
  - launch: {name: rally_of_blocks, kernel: rally, grid: 2, cluster: 2, block: 32, shared: 120000, args: [1, 100]}
  - launch: {name: barrier, kernel: meet, grid: 2, cluster: 2, block: 128, shared: 120000, args: [0, 100]}
  - launch: {name: barrier_of_8, kernel: meet, grid: 8, cluster: 8, block: 512, shared: 120000, args: [0, 100]}
  - launch: {name: fence, kernel: fence, grid: 1, cluster: 1, block: 128, shared: 120000, args: [100]}
  - launch: {name: fence_of_16_warps, kernel: fence, grid: 1, cluster: 1, block: 512, shared: 120000, args: [100]}
  - launch: {name: relaxed_barrier, kernel: meet, grid: 2, cluster: 2, block: 128, shared: 120000, args: [1, 100]}
  - launch: {name: load_latency, kernel: chase_peer, grid: 2, cluster: 2, block: 32, shared: 120000, args: [out, 200]}
  - launch: {name: load_rate, kernel: load_peer, grid: 2, cluster: 2, block: 1024, shared: 120000, args: [out, 4, 200]}
  - launch: {name: load_scattered, kernel: load_peer, grid: 2, cluster: 2, block: 1024, shared: 120000, args: [out, 132, 40]}
  - launch: {name: store_rate, kernel: store_peer, grid: 2, cluster: 2, block: 1024, shared: 120000, args: [out, 4, 200]}
  - launch: {name: store_scattered, kernel: store_peer, grid: 2, cluster: 2, block: 1024, shared: 120000, args: [out, 132, 40]}
  - launch: {name: add_rate, kernel: add_peer, grid: 2, cluster: 2, block: 1024, shared: 120000, args: [out, 4, 200]}
  - launch: {name: add_scattered, kernel: add_peer, grid: 2, cluster: 2, block: 1024, shared: 120000, args: [out, 132, 40]}
  - launch: {name: add_everywhere, kernel: add_peer, grid: 128, cluster: 4, block: 1024, shared: 120000, args: [out, 132, 20]}
  - launch: {name: copy_128, kernel: copy_to_peer, grid: 2, cluster: 2, block: 1, shared: 120000, args: [128, 50]}
  - launch: {name: copy_16k, kernel: copy_to_peer, grid: 2, cluster: 2, block: 1, shared: 120000, args: [16384, 50]}
  - launch: {name: waves_of_2, kernel: idle, grid: 132, cluster: 2, block: 32, shared: 120000, args: [40000]}
  - launch: {name: waves_of_4, kernel: idle, grid: 132, cluster: 4, block: 32, shared: 120000, args: [40000]}
  - launch: {name: waves_of_8, kernel: idle, grid: 256, cluster: 8, block: 32, shared: 120000, args: [40000]}
