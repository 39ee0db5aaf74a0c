name: All SMs stream boxes, which several of them may share
modules: [engines.ptx]
buffers:
  x: {size: 16777216, memory: gpu0, fill: {random: 1, min: 0, max: 255}}
steps:
  - launch: {kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 1, 1, 16]}
  - launch: {kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 16, 8, 16]}
  - launch: {name: alone, kernel: share_boxes, grid: 1, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 1, 1, 100]}
  - launch: {name: unshared, kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 1, 1, 48]}
  - launch: {name: pairs, kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 2, 1, 48]}
  - launch: {name: pairs_apart, kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 2, 64, 48]}
  - launch: {name: fours_apart, kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 4, 32, 48]}
  - launch: {name: sixteens, kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 16, 1, 48]}
  - launch: {name: sixteens_apart, kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 16, 8, 48]}
  - launch: {name: all, kernel: share_boxes, grid: 128, block: 32, shared: 66560, args: [{tensor: x, shape: [512, 32768], box: [128, 64]}, 128, 1, 48]}
