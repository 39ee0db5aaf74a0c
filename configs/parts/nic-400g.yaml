# Each value is assumed, for a card such as those of 2023; none was measured.
type: fpga
description: A network card of 400 Gb/s, as the host's memory sees it
clock: 1 GHz
link: {gen: 5, lanes: 16, max_payload: 512, max_read_request: 512, tags: 1024}
memory: {size: 256 MiB}
dma:
  queues: 64
  channel_bandwidth: 50 GB/s             # 400 Gb/s each way
  read_interval: 0.5 ns                  # with a packet's bytes, what Ethernet adds to each
  write_interval: 0.5 ns
  latency: 100 ns
  buffer_bandwidth: 64 GB/s
  buffer: 256 KiB
driver:                                  # a driver that polls
  call_time: 60 ns
  submit_latency: 250 ns
  completion_latency: 100 ns
