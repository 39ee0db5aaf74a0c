# Each value is published or assumed; none was measured for this project. Cycles are those of the
# 575 MHz core clock, half the shader clock. Settings that are left out have their defaults.
type: gpu
description: NVIDIA Tesla C2050 (Fermi), 3 GiB of GDDR5

sms: 14                                  # published
compute_capability: 20                   # published
clock: 575 MHz                           # published
watchdog: 0 s                            # assumed: it drives no display
sm:
  max_warps: 48                          # published, as are the next five
  max_blocks: 8
  registers: 32768
  max_thread_registers: 63
  shared_memory: 48 KiB
  schedulers: 2
  register_unit: 64                      # assumed, as is the rest of sm
  shared_unit: 128
  integer: {latency: 9 cycles, interval: 1 cycles}
  integer_multiply: {latency: 10 cycles, interval: 2 cycles}
  fp32: {latency: 9 cycles, interval: 1 cycles}
  fp64: {latency: 12 cycles, interval: 2 cycles}
  special_function: {latency: 20 cycles, interval: 8 cycles}
  special_register_latency: 12 cycles
  shared_latency: 25 cycles
  shuffle_latency: 25 cycles
  port_width: 32
launch:                                  # assumed
  start_latency: 2.5 us
  end_latency: 1.5 us
  block_interval: 4 cycles
  block_latency: 200 cycles

l1_cache: {size: 64 KiB, ways: 4, latency: 22 cycles}         # size published
l2_cache: {size: 768 KiB, ways: 16, latency: 170 cycles, slices: 12}  # size published
memory:
  size: 3 GiB                            # published, as are the next two
  bandwidth: 144 GB/s
  channels: 6
  efficiency: 0.8                        # assumed, as is the rest of memory
  latency: 220 ns
  row_size: 2 KiB
  activate_interval: 7 ns

page_size: 2 MiB                         # assumed, after the K80's published TLBs
l1_tlb: {entries: 16}
l2_tlb: {entries: 64, latency: 30 cycles}
walkers: 8

copy_engines: {count: 2, buffer: 64 KiB, start_latency: 2 us}  # count published
link: {gen: 2, lanes: 16, latency: 150 ns}                    # latency assumed
bar: {size: 256 MiB}                     # assumed, as on later cards
