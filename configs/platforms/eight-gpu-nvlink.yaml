description: Eight H100s in pairs behind PCIe switches on two sockets, and joined by switched NVLink
extends: h100-pcie5
evidence: [uva-pinned]

# The tree is assumed. NVLink has 450 GB/s; its values here are fitted to nvbandwidth's 395 GB/s and 827 ns.
nodes:
  socket1:                               # assumed: the memory of the first, and UPI
    type: socket
    parent: root
    link: {bandwidth: 100 GB/s, latency: 70 ns}
    memory: {size: 256 GiB, bandwidth: 307 GB/s, channels: 16, banks: 32, activate_interval: 3.3 ns, latency: 93 ns}
  switch0: {type: switch, parent: root, link: {gen: 5, ack_interval: 280}}
  switch1: {type: switch, parent: root, link: {gen: 5, ack_interval: 280}}
  switch2: {type: switch, parent: socket1, link: {gen: 5, ack_interval: 280}}
  switch3: {type: switch, parent: socket1, link: {gen: 5, ack_interval: 280}}
  gpu0: {parent: switch0}
  gpu1: {type: gpu, part: h100, parent: switch0}
  gpu2: {type: gpu, part: h100, parent: switch1}
  gpu3: {type: gpu, part: h100, parent: switch1}
  gpu4: {type: gpu, part: h100, parent: switch2}
  gpu5: {type: gpu, part: h100, parent: switch2}
  gpu6: {type: gpu, part: h100, parent: switch3}
  gpu7: {type: gpu, part: h100, parent: switch3}
links:
  nvlink0:
    between: [gpu0, gpu1, gpu2, gpu3, gpu4, gpu5, gpu6, gpu7]
    bandwidth: 435 GB/s
    latency: 250 ns

driver:
  staging: {peer_size: 256 KiB}          # fitted to the 37 GB/s of p2pBandwidthLatencyTest
