# Writes what Linux's tracer would, if 8 cores each took a packet every 4 us from a ring of 64.
function event(core, us, name, slot, rest) {
  printf "  ksoftirqd/%d-%d [%03d] ..s1. 100.%06d: %s: 0000:17:00.0 dir=FROM_DEVICE", core, 20 + core, core, us, name
  printf " dma_addr=ff%03x000 size=1500 %sattrs=\n", 64 * core + slot, rest
}
BEGIN {
  print "# tracer: nop"
  for (packet = 0; packet < 250; ++packet) {
    for (core = 0; core < 8; ++core) {
      slot = packet % 64
      event(core, 4 * packet, "dma_unmap_page", slot, "")
      event(core, 4 * packet, "dma_map_page", slot, sprintf("phys_addr=100%03x000 ", 64 * core + slot))
    }
  }
}
