name: RTL copies into a GPU
platform:
  extends: h100-pcie5
  nodes:
    dma0: {type: external, model: copier, parent: root, clock: 250 MHz, link: {gen: 3, lanes: 8}}
params: {size: 256 KiB + 3}              # so that the last word has partial strobes
buffers:
  frame: {size: size + 5, memory: pinned, fill: {random: 1}}
  on_gpu: {size: size + 5, memory: gpu0, fill: 255}
  wanted: {size: size + 5, memory: pageable, fill: 255}
steps:
  - register: {buffer: on_gpu, device: dma0}   # maps it in the IOMMU
  - mmio: {write: 0x00, address_of: frame}
  - mmio: {write: 0x08, address_of: on_gpu}
  - mmio: {write: 0x10, value: size}
  - interrupt: {name: copy}
  - mmio: {read: 0x14, equals: 0}
  - copy: {from: frame, to: wanted, bytes: size}
  - expect: {buffer: on_gpu, equals: wanted}
