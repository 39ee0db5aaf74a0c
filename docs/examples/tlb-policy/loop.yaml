name: A loop over one page too many
description: An FPGA reads 9 pages in turn, through an IOTLB that holds 8
platform: classroom
set:
  iommu.iotlb: {entries: 8, ways: 0, replacement: mru}
buffers:
  pages: {size: 36 KiB, memory: pinned, page_size: 4 KiB}
steps:
  - dma: {device: fpga0, read: pages, size: 4 KiB, count: 81, outstanding: 1}
