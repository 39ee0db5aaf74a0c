name: Linux's mappings, from their trace
description: Replays an ftrace of eight cores that map and unmap a card's packets
platform: nic-pcie5
steps:
  - trace: {file: receive.ftrace.xz}
