modules: [ext-cvt.ptx]
buffers:
  out: {type: u32, count: 13056, memory: gpu0}
  in_f32cvt: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32cvt.npy}}
  in_bf16cvt: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_bf16cvt.npy}}
  in_f64cvt: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64cvt.npy}}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
  in_f16cvt: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_f16cvt.npy}}
  each_f32cvt_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/each_f32cvt_2.npy}}
  in_f16cvtx2: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f16cvtx2.npy}}
  in_fp8x2: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_fp8x2.npy}}
steps:
  - launch: {kernel: cvt_rn_bf16_f32, grid: 1, block: 256, args: [out + 0, in_f32cvt]}
  - launch: {kernel: cvt_rz_bf16_f32, grid: 1, block: 256, args: [out + 1024, in_f32cvt]}
  - launch: {kernel: cvt_rm_bf16_f32, grid: 1, block: 256, args: [out + 2048, in_f32cvt]}
  - launch: {kernel: cvt_rp_bf16_f32, grid: 1, block: 256, args: [out + 3072, in_f32cvt]}
  - launch: {kernel: cvt_f32_bf16, grid: 1, block: 256, args: [out + 4096, in_bf16cvt]}
  - launch: {kernel: cvt_rn_bf16_f64, grid: 1, block: 256, args: [out + 5120, in_f64cvt]}
  - launch: {kernel: cvt_rn_bf16_s32, grid: 1, block: 256, args: [out + 6144, in_i32]}
  - launch: {kernel: cvt_rn_bf16_f16, grid: 1, block: 256, args: [out + 7168, in_f16cvt]}
  - launch: {kernel: cvt_rn_f16_bf16, grid: 1, block: 256, args: [out + 8192, in_bf16cvt]}
  - launch: {kernel: cvt_rni_bf16_bf16, grid: 1, block: 256, args: [out + 9216, in_bf16cvt]}
  - launch: {kernel: cvt_rn_relu_f16_f32, grid: 1, block: 256, args: [out + 10240, in_f32cvt]}
  - launch: {kernel: cvt_rn_relu_bf16_f32, grid: 1, block: 256, args: [out + 11264, in_f32cvt]}
  - launch: {kernel: cvt_rna_tf32_f32, grid: 1, block: 256, args: [out + 12288, in_f32cvt]}
  - launch: {kernel: cvt_rn_tf32_f32, grid: 1, block: 256, args: [out + 13312, in_f32cvt]}
  - launch: {kernel: cvt_rz_tf32_f32, grid: 1, block: 256, args: [out + 14336, in_f32cvt]}
  - launch: {kernel: cvt_rn_f16x2_f32, grid: 1, block: 256, args: [out + 15360, each_f32cvt_2]}
  - launch: {kernel: cvt_rz_f16x2_f32, grid: 1, block: 256, args: [out + 17408, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_relu_f16x2_f32, grid: 1, block: 256, args: [out + 19456, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_bf16x2_f32, grid: 1, block: 256, args: [out + 21504, each_f32cvt_2]}
  - launch: {kernel: cvt_rz_bf16x2_f32, grid: 1, block: 256, args: [out + 23552, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_relu_bf16x2_f32, grid: 1, block: 256, args: [out + 25600, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_satfinite_e4m3x2_f32, grid: 1, block: 256, args: [out + 27648, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_satfinite_e4m3x2_f16x2, grid: 1, block: 256, args: [out + 29696, in_f16cvtx2]}
  - launch: {kernel: cvt_rn_f16x2_e4m3x2, grid: 1, block: 256, args: [out + 31744, in_fp8x2]}
  - launch: {kernel: cvt_rn_satfinite_relu_e4m3x2_f32, grid: 1, block: 256, args: [out + 33792, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_satfinite_relu_e4m3x2_f16x2, grid: 1, block: 256, args: [out + 35840, in_f16cvtx2]}
  - launch: {kernel: cvt_rn_relu_f16x2_e4m3x2, grid: 1, block: 256, args: [out + 37888, in_fp8x2]}
  - launch: {kernel: cvt_rn_satfinite_e5m2x2_f32, grid: 1, block: 256, args: [out + 39936, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_satfinite_e5m2x2_f16x2, grid: 1, block: 256, args: [out + 41984, in_f16cvtx2]}
  - launch: {kernel: cvt_rn_f16x2_e5m2x2, grid: 1, block: 256, args: [out + 44032, in_fp8x2]}
  - launch: {kernel: cvt_rn_satfinite_relu_e5m2x2_f32, grid: 1, block: 256, args: [out + 46080, each_f32cvt_2]}
  - launch: {kernel: cvt_rn_satfinite_relu_e5m2x2_f16x2, grid: 1, block: 256, args: [out + 48128, in_f16cvtx2]}
  - launch: {kernel: cvt_rn_relu_f16x2_e5m2x2, grid: 1, block: 256, args: [out + 50176, in_fp8x2]}
  - expect: {buffer: out, file: expected/ext-cvt.npy}
