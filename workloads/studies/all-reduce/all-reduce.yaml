name: A ring all-reduce
description: The transfers of an all-reduce round a ring of GPUs
platform: eight-gpu-nvlink
params: {n: 4, first: 0, size: 16 MiB, part: size / n}
buffers:
  data$g: {for: {g: n}, size: size, memory: gpu$(first + g)}
  inbox$g: {for: {g: n}, size: part, memory: gpu$(first + g)}
steps:
  - repeat: {times: n, index: g, steps: [peer: {device: gpu$(first + g), to: gpu$(first + (g + 1) % n)}]}
  - reset_stats
  - repeat:
      times: 2 * (n - 1)
      index: r
      steps:
        - repeat: {times: n, index: g, steps: [
            copy: {from: data$g + (g - r) % n * part, to: inbox$((g + 1) % n), bytes: part, stream: s$g}]}
        - sync
