# Each value is published (NVIDIA's figures), measured (fitted to microbenchmarks on real cards) or
# assumed. Settings that are left out have their defaults, which are assumed.
type: gpu
description: NVIDIA H100 SXM, 80 GB of HBM3

sms: 132                                 # published
clock: 1.98 GHz                          # published
watchdog: 0 s                            # published: a card that drives no display has none
sm:
  max_warps: 64                          # published, as are the next six
  max_blocks: 32
  registers: 65536
  shared_memory: 228 KiB
  shared_unit: 128
  shared_reserved: 1 KiB
  schedulers: 4
  integer: {latency: 4 cycles, interval: 2 cycles}            # measured, as is the rest of sm
  integer_multiply: {latency: 4 cycles, interval: 2 cycles}
  fp32: {latency: 4 cycles, interval: 1 cycles}
  fp16: {latency: 8 cycles, interval: 1 cycles}
  tensor: {latency: 22 cycles, interval: 4 cycles}
  fp64: {latency: 8 cycles, interval: 2 cycles}
  special_function: {latency: 17 cycles, interval: 8 cycles}
  predicate_latency: 13 cycles
  constant_latency: 30 cycles
  branch_latency: 10 cycles
  shared_latency: 23 cycles
  conflict_latency: 2 cycles
  retry_latency: 96 cycles
  shuffle_latency: 26 cycles
  l1_lookups: 4
  address_passes: 2
  barrier_latency: 14 cycles
  barrier_interval: 2 cycles
  port_interval: 1 cycles
  port_width: 64
  port_store_width: 32
  remote_lines: 416
  store_buffer: {lines: 12, hold: 100 cycles}
  copy_sharers: 2
  clusters: {spare_sms: 8}
launch:                                  # measured
  start_latency: 1.1 us
  end_latency: 500 ns
  block_interval: 0.6 ns
  block_latency: 300 cycles

l1_cache: {size: 256 KiB, ways: 8, latency: 32 cycles}        # size published, latency measured
l2_cache:
  size: 50 MiB                           # published
  ways: 16                               # assumed
  partitions: 2                          # published
  keeps_tables: true                     # assumed, since the card shows no cost of a walk
  latency: 278 cycles                    # measured, as is the rest of l2_cache
  partition_latency: 190 cycles
  slices: 80
  slice_span: 512
  slice_width: 45
  request_interval: 1.12 cycles
  repeat_interval: 0.7 cycles
  write_overhead: 0.7 cycles
  partial_write_interval: 0.95 cycles
  dirty_limit: 0.42
  atomic_latency: 50 cycles
  atomic_interval: 1.45 cycles
  atomic_turnaround: 3.4 cycles
memory:
  size: 85017493504                      # published
  bandwidth: 3352 GB/s                   # published: 5120 bits at 2619 MHz
  channels: 80                           # published
  banks: 64                              # assumed
  efficiency: 0.96                       # measured, as is the rest of memory
  write_efficiency: 0.88
  refresh_time: 430 ns
  latency: 135 ns
  burst_size: 64
  activate_interval: 2.8 ns

# The card shows no cost of translation over 64 GiB, which only bounds these from below.
page_size: 2 MiB
l1_tlb: {entries: 32}                    # assumed
l2_tlb: {entries: 65536, ways: 8, latency: 8 cycles}
walkers: 1024

remote: {atomic_latency: 200 cycles, fragment_interval: 2 ns}  # measured
copy_engines: {count: 3, buffer: 2 MiB, start_latency: 1.2 us}  # count published, rest measured
link:
  gen: 5                                 # published
  lanes: 16
  tags: 768                              # measured, as are the next two
  request_interval: 1.26 ns
  ack_interval: 280
  latency: 300 ns                        # measured, with the root complex's
  credits: {headers: 1024, data: 128 KiB}                     # assumed
bar: {size: 128 GiB}                     # published
atc: {entries: 4096, ways: 8}            # assumed
