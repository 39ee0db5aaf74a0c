name: Running sums on a TLM device
platform:
  extends: classroom
  nodes:
    sum0: {type: external, model: running_sum, parent: switch0, link: {gen: 2, lanes: 4}}
params: {n: 16384}
buffers:
  words: {type: u32, count: n, fill: 1, page_size: 4 KiB}
  sums: {type: u32, count: n + 1, page_size: 4 KiB}
  answer: {type: u32, count: n + 1, fill: iota, memory: pageable}
steps:
  - register: {buffer: words, device: sum0}
  - register: {buffer: sums, device: sum0}
  - mmio: {write: 0x00, address_of: words}
  - mmio: {write: 0x08, address_of: sums + 4}
  - mmio: {write: 0x10, value: n}
  - mmio: {write: 0x14, value: 1}
  - mmio: {name: sum, read: 0x14, until: 2}
  - mmio: {read: 0x18, equals: n}
  - expect: {buffer: sums, equals: answer}
