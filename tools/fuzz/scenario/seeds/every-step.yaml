platform:
  extends: classroom
  nodes: {far: {type: memory, parent: root}}
  links: {direct: {between: [gpu0, gpu1], bandwidth: 50 GB/s}}
set: {gpu*.link.gen: 3}
params: {n: 64}
buffers:
  a: &words {type: u32, count: n, fill: {random: 1, min: 0, max: 9}}
  b: {<<: *words, memory: managed, fill: [1, 2]}
  c: {size: 4 KiB, memory: pinned, fill: {ring: 1, stride: 64}}
latencies: {trip: {from: out, to: back}}
threads:
  - steps:
      - repeat:
          times: 3
          index: i
          steps:
            - copy: {name: out, from: a + 4 * i, to: b, stream: s}
            - dma: {name: back, device: fpga0, read: c, size: 64, count: 2}
      - alloc: {buffer: d, size: 1 MiB}
      - register: {buffer: d}
      - free: {buffer: d}
      - advise: {buffer: b, read_mostly: true}
      - record: {event: e}
      - wait: {event: e}
      - signal: {at: c, value: 1}
      - expect: {buffer: b, values: [1]}
  - background: true
    steps:
      - poll: {at: c, at_least: 1}
      - delay: {time: 1 us}
