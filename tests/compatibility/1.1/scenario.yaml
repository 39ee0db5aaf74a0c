version: 1
name: Every key and step
description: All that a scenario of this release can say
platform: platform.yaml
design: design.yaml
set: {fpga0.link.gen: 3, iommu: {iotlb: {entries: 16}}}
params: {n: 0x80, bytes: n * 4, half: "min(bytes / 2, 1_000)", pause: 1 µs}
modules: [kernels.ptx]

buffers:
  in: &floats {type: f32, count: n, fill: iota}
  out: {type: f32, count: n}
  shared: {<<: *floats, memory: managed}
  one: {type: f32, count: 1, memory: pinned, fill: 1.0}
  text: {memory: pinned, fill: {file: data.bin}}
  noise: {type: s16, size: 4 KiB, memory: pinned, fill: {random: 1, min: -5, max: 5}}
  pattern: {type: u8, size: 4K, memory: pageable, page_size: 2 MiB, fill: [1, 2, 3]}
  twin: {type: bf16, count: 8, memory: mirrored, fill: 0.5}
  ring: {size: 1 kb, memory: pinned, fill: {ring: 2, stride: 64}}
  table: {type: u64, count: 8, memory: pinned, fill: {pointers: noise, index: {random: 3}, stride: 16}}
  near: {size: 4096, memory: gpu0}
  beside: {size: 4096, memory: gpu1}
  card: {size: 4096, memory: fpga0}
  remote: {size: 4096, memory: far}
  slot$q: {for: {q: 2}, size: 8 KiB, memory: pageable, fill: 1}
  across_sockets: {size: 32 KiB, memory: socket1, page_size: 16 KiB}
  flag: {type: u32, count: 1, memory: pinned}
  theirs: {size: 4096, memory: pinned, process: neighbour}

latencies:
  through: {from: scale, to: read_back}

threads:
  - process: owner
    steps:
      - host: {name: warm, read: noise, bytes: 1K, pattern: random, stride: 8, count: 16, wait: false}
      - sync
      - reset_stats: {name: measure}

      - copy: {name: set_offset, from: one, to: offset, kind: host_to_device, stream: work}
      - launch:
          name: scale
          kernel: scale
          grid: [ceil(n / 64), 1, 1]
          block: 64
          args: [out, [{u64: in}, {f32: 2.0}], n]
          cluster: 1
          shared: 1 KiB
          registers: 16
          device: gpu0
          stream: work
      - record: {event: scaled, device: gpu0, stream: work}
      - wait: {event: scaled, device: gpu1, stream: other}
      - sync: {event: scaled}
      - host: {name: read_back, read: out}
      - expect: {buffer: out, values: [1, 3, 5.001], atol: 0.01, rtol: 1e-6}

      - advise: {buffer: shared, bytes: bytes, to: gpu0, preferred_location: true}
      - advise: {buffer: shared, read_mostly: true, accessed_by: [gpu1]}
      - prefetch: {buffer: shared, bytes: bytes, to: gpu0, stream: work}
      - expect: {buffer: shared, equals: in}

      - peer: {device: gpu0, to: gpu1, enable: true}
      - memset: {name: clear, buffer: near, value: 9, bytes: 4096, stream: work}
      - repeat:
          name: halves
          times: 2
          index: i
          every: 5 us
          steps:
            - copy: {name: across, from: near + i * half, to: beside + i * half, bytes: half, by: gpu0, stream: work}
      - sync: {stream: work}
      - expect: {buffer: beside, values: [9, 9]}
      - copy: {name: filter, from: noise, to: card, through: fpga0}
      - sync: {device: fpga0}
      - expect: {buffer: card, equals: noise}

      - register: {buffer: pattern, device: fpga0}
      - dma: {name: scatter, device: fpga0, write: pattern, value: 4, size: 64, count: 8, window: 2K,
              pattern: random, outstanding: 2, rate: 1 GB/s, stream: card}
      - dma: {name: follow, device: fpga0, read: ring, pattern: chase, stream: card}
      - signal: {at: flag, value: 2, device: fpga0, stream: card}
      - poll: {at: flag, at_least: 1, interval: 1 us}
      - poll: {at: flag, value: 2, device: gpu0, stream: work}
      - sync:
      - unregister: {buffer: pattern, device: fpga0}
      - delay: {time: pause, device: gpu0, stream: work}

      - map: {name: lend, buffer: slot$(2 - 1) + 64, bytes: 1500, device: fpga0, direction: from_device}
      - dma: {name: receive, device: fpga0, write: slot1 + 64, size: 1500, count: 1, value: 5, stream: card}
      - sync: {stream: card}
      - unmap: {buffer: slot1 + 64, bytes: 1500, device: fpga0, direction: from_device}
      - touch: {name: skim, read: [across_sockets], write: near, bytes: 4 KiB, pattern: random, share: 0.5, fetches: 2,
                size: 64, time: 2 us, device: gpu0, stream: work}

      - alloc: {buffer: scratch, type: u32, count: 64, memory: pageable, page_size: 4 KiB, fill: 0, process: owner}
      - alloc: {buffer: spare, size: 256, memory: gpu2}
      - host: {name: touch, write: scratch, value: 1}
      - host: {name: visit, read: remote}
      - free: {buffer: scratch}
      - expect: {buffer: text, crc32: 0xaeef2a50}
      - expect: {buffer: text, file: data.bin}

      - trace: {file: profile.json, format: kineto, device: gpu0, stream: replay, skip: 1, limit: 2,
                gaps: drop, host_memory: pinned}
      - sync

      - host: {name: trespass, read: near, fault: host_segfault}
      # The slot is empty, so nothing answers.
      - mmio: {name: poke, device: slot0, write: 0, size: 2, value: 1, fault: illegal_address}
      - mmio: {name: point, write: 8, address_of: noise, fault: illegal_address}
      - mmio: {name: peek, read: 0, equals: 1, fault: illegal_address}
      - mmio: {name: await, read: 0, until: 1, timeout: 1 ms, fault: illegal_address}
      - interrupt: {name: silence, device: slot0, vector: 1, timeout: 5 us, fault: watchdog}

  - process: neighbour
    for: {t: 1}
    background: true
    steps:
      - dma: {device: gpu2, read: theirs, size: 256, count: 4}
