platform:
  extends: classroom
  nodes: {far: {type: memory, parent: root}, socket$i: {for: {i: 1}, type: socket, parent: root}}
  links: {direct: {between: [gpu0, gpu1], bandwidth: 50 GB/s}}
set: {gpu*.link.gen: 3}
params: {n: 64}
buffers:
  a: &words {type: u32, count: n, fill: {random: 1, min: 0, max: 9}}
  b: {<<: *words, memory: managed, fill: [1, 2]}
  c: {size: 4 KiB, memory: pinned, fill: {ring: 1, stride: 64}}
  e$i: {for: {i: 2}, size: 4 KiB}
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
      - map: {buffer: e$(n % 2) + 8, bytes: 64, device: fpga0, direction: to_device}
      - unmap: {buffer: e0 + 8, device: fpga0}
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
