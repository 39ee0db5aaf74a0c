description: A network card of 400 Gb/s on PCIe 5.0 x16, in the host of h100-pcie5
extends: h100-pcie5
features: [mapped-host-memory]
evidence: []
nodes:
  gpu0: null
  nic0: {type: fpga, part: nic-400g, parent: root}
driver:
  pinned_page_size: 4 KiB                # assumed
