name: The latency and rate of bulk copies
modules: [engines.ptx]
buffers:
  x: {size: 8388608, memory: gpu0, fill: 1}
steps:
  - launch: {name: one_row, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 1]}, 128, 1, 1, 50]}
  - launch: {name: box_8k, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 64]}, 8192, 64, 1, 50]}
  - launch: {name: box_32k, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 256]}, 32768, 256, 1, 50]}
  - launch: {name: boxes_8k, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 64]}, 8192, 64, 8, 20]}
  - launch: {name: small_boxes, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 1]}, 128, 1, 32, 20]}
  - launch: {name: rows_of_16, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [16, 256]}, 4096, 256, 4, 20]}
  - launch: {name: rows_of_64, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [64, 256]}, 16384, 256, 4, 20]}
  - launch: {name: rows_of_256, kernel: load_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [256, 64]}, 16384, 64, 4, 20]}
  - launch: {name: all_sms, kernel: load_boxes, grid: 132, block: 32, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 64]}, 8192, 64, 3, 20]}
  - launch: {name: bytes_128, kernel: load_bytes, grid: 1, block: 32, shared: 66560, args: [x, 128, 50]}
  - launch: {name: bytes_32k, kernel: load_bytes, grid: 1, block: 32, shared: 66560, args: [x, 32768, 50]}
  - launch: {name: store_row, kernel: store_boxes, grid: 1, block: 1, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 1]}, 1, 0, 50]}
  - launch: {name: store_row_read, kernel: store_boxes, grid: 1, block: 1, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 1]}, 1, 1, 50]}
  - launch: {name: store_16k, kernel: store_boxes, grid: 1, block: 1, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 128]}, 128, 0, 50]}
  - launch: {name: store_16k_read, kernel: store_boxes, grid: 1, block: 1, shared: 66560, args: [{tensor: x, shape: [256, 32768], box: [128, 128]}, 128, 1, 50]}
