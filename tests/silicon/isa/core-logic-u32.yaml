modules: [core-logic-u32.ptx]
buffers:
  out: {type: u32, count: 9216, memory: gpu0}
  in_i16_2: {type: u16, count: 512, memory: gpu0, fill: {file: inputs/in_i16_2.npy}}
  in_i32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_2.npy}}
  in_i16: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_i16.npy}}
  in_i32: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_i32.npy}}
  each_any32_2: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/each_any32_2.npy}}
  in_i32_3: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i32_3.npy}}
  in_i16_count16: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i16_count16.npy}}
  in_i32_count32: {type: u32, count: 512, memory: gpu0, fill: {file: inputs/in_i32_count32.npy}}
  in_i32_2_count32: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_i32_2_count32.npy}}
  in_low_high_selector: {type: u32, count: 768, memory: gpu0, fill: {file: inputs/in_low_high_selector.npy}}
steps:
  - launch: {kernel: and_b16, grid: 1, block: 256, args: [out + 0, in_i16_2]}
  - launch: {kernel: and_b32, grid: 1, block: 256, args: [out + 1024, in_i32_2]}
  - launch: {kernel: or_b16, grid: 1, block: 256, args: [out + 2048, in_i16_2]}
  - launch: {kernel: or_b32, grid: 1, block: 256, args: [out + 3072, in_i32_2]}
  - launch: {kernel: xor_b16, grid: 1, block: 256, args: [out + 4096, in_i16_2]}
  - launch: {kernel: xor_b32, grid: 1, block: 256, args: [out + 5120, in_i32_2]}
  - launch: {kernel: not_b16, grid: 1, block: 256, args: [out + 6144, in_i16]}
  - launch: {kernel: not_b32, grid: 1, block: 256, args: [out + 7168, in_i32]}
  - launch: {kernel: cnot_b16, grid: 1, block: 256, args: [out + 8192, in_i16]}
  - launch: {kernel: cnot_b32, grid: 1, block: 256, args: [out + 9216, in_i32]}
  - launch: {kernel: and_pred, grid: 1, block: 256, args: [out + 10240, each_any32_2]}
  - launch: {kernel: or_pred, grid: 1, block: 256, args: [out + 11264, each_any32_2]}
  - launch: {kernel: xor_pred, grid: 1, block: 256, args: [out + 12288, each_any32_2]}
  - launch: {kernel: not_pred, grid: 1, block: 256, args: [out + 13312, each_any32_2]}
  - launch: {kernel: lop3_b32_0x96, grid: 1, block: 256, args: [out + 14336, in_i32_3]}
  - launch: {kernel: lop3_b32_0xe8, grid: 1, block: 256, args: [out + 15360, in_i32_3]}
  - launch: {kernel: lop3_b32_0xca, grid: 1, block: 256, args: [out + 16384, in_i32_3]}
  - launch: {kernel: lop3_b32_0x1b, grid: 1, block: 256, args: [out + 17408, in_i32_3]}
  - launch: {kernel: shl_b16, grid: 1, block: 256, args: [out + 18432, in_i16_count16]}
  - launch: {kernel: shl_b32, grid: 1, block: 256, args: [out + 19456, in_i32_count32]}
  - launch: {kernel: shr_b32, grid: 1, block: 256, args: [out + 20480, in_i32_count32]}
  - launch: {kernel: shr_u16, grid: 1, block: 256, args: [out + 21504, in_i16_count16]}
  - launch: {kernel: shr_s16, grid: 1, block: 256, args: [out + 22528, in_i16_count16]}
  - launch: {kernel: shr_u32, grid: 1, block: 256, args: [out + 23552, in_i32_count32]}
  - launch: {kernel: shr_s32, grid: 1, block: 256, args: [out + 24576, in_i32_count32]}
  - launch: {kernel: shf_l_clamp_b32, grid: 1, block: 256, args: [out + 25600, in_i32_2_count32]}
  - launch: {kernel: shf_l_wrap_b32, grid: 1, block: 256, args: [out + 26624, in_i32_2_count32]}
  - launch: {kernel: shf_r_clamp_b32, grid: 1, block: 256, args: [out + 27648, in_i32_2_count32]}
  - launch: {kernel: shf_r_wrap_b32, grid: 1, block: 256, args: [out + 28672, in_i32_2_count32]}
  - launch: {kernel: prmt_b32, grid: 1, block: 256, args: [out + 29696, in_low_high_selector]}
  - launch: {kernel: prmt_b32_f4e, grid: 1, block: 256, args: [out + 30720, in_low_high_selector]}
  - launch: {kernel: prmt_b32_b4e, grid: 1, block: 256, args: [out + 31744, in_low_high_selector]}
  - launch: {kernel: prmt_b32_rc8, grid: 1, block: 256, args: [out + 32768, in_low_high_selector]}
  - launch: {kernel: prmt_b32_ecl, grid: 1, block: 256, args: [out + 33792, in_low_high_selector]}
  - launch: {kernel: prmt_b32_ecr, grid: 1, block: 256, args: [out + 34816, in_low_high_selector]}
  - launch: {kernel: prmt_b32_rc16, grid: 1, block: 256, args: [out + 35840, in_low_high_selector]}
  - expect: {buffer: out, file: expected/core-logic-u32.npy}
