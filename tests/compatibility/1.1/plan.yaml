version: 1
name: Two points
workload: scenario.yaml
platform: platform.yaml
design: design.yaml
set: {params.pause: 2 us}
vary:
  gpu0.link.gen: 1..3
  gpu0.link.max_payload: [128, 256, 512 B]
pair: [gpu0.link.gen, gpu0.link.max_payload]
exclude:
  - {gpu0.link.gen: 2}
sample: 2
seed: 3
functional: false
lifetime: steady
minimize: [time_ns]
require: [gpu0.link.gen <= 3]
input: [data.bin]
out: sweep
timeout: 10 min
partition: short
time: "0:30:00"
mem: 1G
per-task: 2
sbatch: [account=architecture]
