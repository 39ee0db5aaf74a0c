modules: [ext-half-compare.ptx]
buffers:
  out: {type: u32, count: 4096, memory: gpu0}
  in_f16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_f16_2.npy}}
  in_f16x2_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_f16x2_2.npy}}
  in_bf16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_bf16_2.npy}}
  in_bf16x2_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_bf16x2_2.npy}}
  in_bf16cvt: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_bf16cvt.npy}}
steps:
  - launch: {kernel: setp_eq_f16, grid: 1, block: 256, args: [out + 0, in_f16_2]}
  - launch: {kernel: setp_lt_f16, grid: 1, block: 256, args: [out + 1024, in_f16_2]}
  - launch: {kernel: setp_geu_f16, grid: 1, block: 256, args: [out + 2048, in_f16_2]}
  - launch: {kernel: setp_nan_f16, grid: 1, block: 256, args: [out + 3072, in_f16_2]}
  - launch: {kernel: setp_le_f16x2, grid: 1, block: 256, args: [out + 4096, in_f16x2_2]}
  - launch: {kernel: set_neu_u32_f16x2, grid: 1, block: 256, args: [out + 6144, in_f16x2_2]}
  - launch: {kernel: setp_eq_bf16, grid: 1, block: 256, args: [out + 7168, in_bf16_2]}
  - launch: {kernel: setp_lt_bf16, grid: 1, block: 256, args: [out + 8192, in_bf16_2]}
  - launch: {kernel: setp_geu_bf16, grid: 1, block: 256, args: [out + 9216, in_bf16_2]}
  - launch: {kernel: setp_nan_bf16, grid: 1, block: 256, args: [out + 10240, in_bf16_2]}
  - launch: {kernel: setp_le_bf16x2, grid: 1, block: 256, args: [out + 11264, in_bf16x2_2]}
  - launch: {kernel: set_neu_u32_bf16x2, grid: 1, block: 256, args: [out + 13312, in_bf16x2_2]}
  - launch: {kernel: cvt_rni_s32_bf16, grid: 1, block: 256, args: [out + 14336, in_bf16cvt]}
  - launch: {kernel: cvt_rzi_s32_bf16, grid: 1, block: 256, args: [out + 15360, in_bf16cvt]}
  - expect: {buffer: out, file: expected/ext-half-compare.npy}
