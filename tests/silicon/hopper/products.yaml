name: The latency and rate of wgmma
modules: [products.ptx]
buffers:
  out: {size: 4096, memory: gpu0}
steps:
  - launch: {name: n16_f16, kernel: n16_f16, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n16_f16_ahead, kernel: n16_f16_ahead, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n64_f16, kernel: n64_f16, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n64_f16_twice, kernel: n64_f16, grid: 1, block: 256, shared: 32768, args: [out, 200]}
  - launch: {name: n64_f16_reg, kernel: n64_f16_reg, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n32_f16_ahead_twice, kernel: n32_f16_ahead, grid: 1, block: 256, shared: 32768, args: [out, 200]}
  - launch: {name: n32_f16_reg_ahead_twice, kernel: n32_f16_reg_ahead, grid: 1, block: 256, shared: 32768, args: [out, 200]}
  - launch: {name: n128_f16, kernel: n128_f16, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n128_f16_ahead, kernel: n128_f16_ahead, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n128_f16_ahead_twice, kernel: n128_f16_ahead, grid: 1, block: 256, shared: 32768, args: [out, 200]}
  - launch: {name: n256_f16_reg, kernel: n256_f16_reg, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n128_tf32_ahead, kernel: n128_tf32_ahead, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n128_e4m3_ahead, kernel: n128_e4m3_ahead, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: n128_s8, kernel: n128_s8, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: after_8_shuffle_8, kernel: after_8_shuffle_8, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: after_8_shuffle_16, kernel: after_8_shuffle_16, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: after_2_shuffle_8, kernel: after_2_shuffle_8, grid: 1, block: 128, shared: 32768, args: [out, 200]}
  - launch: {name: after_8_shuffle_8_reg, kernel: after_8_shuffle_8_reg, grid: 1, block: 128, shared: 32768, args: [out, 200]}
