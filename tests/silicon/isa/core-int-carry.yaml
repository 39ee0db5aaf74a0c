modules: [core-int-carry.ptx]
buffers:
  out: {type: u64, count: 24576, memory: gpu0}
  in_carry: {type: u64, count: 144, memory: gpu0, fill: {file: inputs/in_carry.npy}}
steps:
  - launch: {kernel: mix, grid: [32, 32], block: 24, args: [out, in_carry]}
  - expect: {buffer: out, file: expected/core-int-carry.npy}
