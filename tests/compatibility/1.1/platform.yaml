version: 1
name: Every kind of node
description: The classroom machine with a third GPU, a link, an expander, a second socket and an empty slot
extends: classroom
features: [unified-addressing, mapped-host-memory, peer-access, replayable-faults]
evidence: [uva]
nodes:
  socket$(s + 1): {for: {s: 1}, type: socket, parent: root}
  gpu0: {link.lanes: 16, description: Widened}
  gpu2: {part: part.yaml, parent: switch0, link: {gen: 3, lanes: 4}}
  far: {type: memory, parent: root}
  slot0: {type: external, parent: switch0}
links:
  bridge: {between: [gpu0, gpu1], bandwidth: 50 GB/s, latency: 700 ns, description: Direct}
driver: {eviction: fifo}
sim: {seed: 7}
