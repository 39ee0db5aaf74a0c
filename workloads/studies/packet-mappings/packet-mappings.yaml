name: An IOMMU for a network card
description: Each core maps a batch of packets, has the card fill them, and unmaps them
platform: nic-pcie5
params: {queues: 48, batches: 4, batch: 16, page: 4 KiB}
buffers:
  ring$q: {for: {q: queues}, size: 64 * batch * page, memory: pageable, fill: 1}
  slots$q: {for: {q: queues}, size: page, memory: pinned}
threads:
  - for: {q: queues}
    steps:
      - repeat:
          times: batches
          index: b
          steps:
            - repeat:
                times: batch
                index: i
                steps:
                  - map: {buffer: ring$q + (b % 64 * batch + i) * page, bytes: page, direction: from_device}
                  - dma: {read: slots$q + 64 * i, size: 64, count: 1, stream: rx$q}
                  - dma: {write: ring$q + (b % 64 * batch + i) * page, count: 1, value: 7, stream: rx$q}
            - sync: {stream: rx$q}
            - repeat: {times: batch, index: i, steps: [unmap: {buffer: ring$q + (b % 64 * batch + i) * page}]}
      - expect: {buffer: ring$q, values: [7]}
