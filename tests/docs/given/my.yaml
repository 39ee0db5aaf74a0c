params: {n: 4096}
modules: [workloads/vector-add/vector-add.ptx]
buffers:
  a: {type: f32, count: n, fill: 1.0}
  c: {type: f32, count: n}
steps:
  - launch: {name: add, kernel: vector_add, grid: ceil(n / 256), block: 256, args: [a, a, c, n]}
  - host: {read: c}
