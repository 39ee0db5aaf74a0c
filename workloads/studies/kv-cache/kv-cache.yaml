name: KV cache
description: Each token reads a cache of keys and values that is 1.2 times an H100's memory
platform: h100-pcie5
design: zero-copy
set: {sim.fidelity: sampled, gpu0.memory.size: 80 GiB}
params:
  layers: 96
  layer: 1 GiB
  kept: 76       # layers that stay in the GPU's memory; the design places the others
  spilt: layers - kept
  streamed: 0    # 1 copies each of those into one of two slots on the GPU first
  share: 1       # of the lines that attention reads
buffers:
  resident: {size: "max(kept, 1) * layer", memory: gpu0}
  spill: {size: spilt * layer}
  slots: {size: "max(2 * streamed * layer, 1)", memory: gpu0}
steps:
  - repeat:
      times: 2
      steps:
        - reset_stats  # so the second token is the one that counts
        - repeat:
            times: kept
            index: i
            steps: [touch: {read: resident + i * layer, bytes: layer, share: share, stream: near}]
        - repeat:
            times: spilt * (1 - streamed)
            index: i
            steps: [touch: {read: spill + i * layer, bytes: layer, share: share, stream: near}]
        - repeat:
            times: spilt * streamed / 2
            index: i
            steps:
              - copy: {from: spill + 2 * i * layer, to: slots, bytes: layer, stream: even}
              - touch: {read: slots, bytes: layer, share: share, stream: even}
              - copy: {from: spill + (2 * i + 1) * layer, to: slots + layer, bytes: layer, stream: odd}
              - touch: {read: slots + layer, bytes: layer, share: share, stream: odd}
        - sync
