modules: [core-cvt-float-f32.ptx]
buffers:
  out: {type: u32, count: 7424, memory: gpu0}
  in_f64cvt: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64cvt.npy}}
  in_f32cvt: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32cvt.npy}}
  in_f16cvt: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_f16cvt.npy}}
steps:
  - launch: {kernel: cvt_rn_f32_f64, grid: 1, block: 256, args: [out + 0, in_f64cvt]}
  - launch: {kernel: cvt_rz_f32_f64, grid: 1, block: 256, args: [out + 1024, in_f64cvt]}
  - launch: {kernel: cvt_rm_f32_f64, grid: 1, block: 256, args: [out + 2048, in_f64cvt]}
  - launch: {kernel: cvt_rp_f32_f64, grid: 1, block: 256, args: [out + 3072, in_f64cvt]}
  - launch: {kernel: cvt_rn_f16_f32, grid: 1, block: 256, args: [out + 4096, in_f32cvt]}
  - launch: {kernel: cvt_rz_f16_f32, grid: 1, block: 256, args: [out + 5120, in_f32cvt]}
  - launch: {kernel: cvt_rm_f16_f32, grid: 1, block: 256, args: [out + 6144, in_f32cvt]}
  - launch: {kernel: cvt_rp_f16_f32, grid: 1, block: 256, args: [out + 7168, in_f32cvt]}
  - launch: {kernel: cvt_rn_f16_f64, grid: 1, block: 256, args: [out + 8192, in_f64cvt]}
  - launch: {kernel: cvt_rz_f16_f64, grid: 1, block: 256, args: [out + 9216, in_f64cvt]}
  - launch: {kernel: cvt_rm_f16_f64, grid: 1, block: 256, args: [out + 10240, in_f64cvt]}
  - launch: {kernel: cvt_rp_f16_f64, grid: 1, block: 256, args: [out + 11264, in_f64cvt]}
  - launch: {kernel: cvt_rni_f16_f16, grid: 1, block: 256, args: [out + 12288, in_f16cvt]}
  - launch: {kernel: cvt_rzi_f16_f16, grid: 1, block: 256, args: [out + 13312, in_f16cvt]}
  - launch: {kernel: cvt_rmi_f16_f16, grid: 1, block: 256, args: [out + 14336, in_f16cvt]}
  - launch: {kernel: cvt_rpi_f16_f16, grid: 1, block: 256, args: [out + 15360, in_f16cvt]}
  - launch: {kernel: cvt_rni_f32_f32, grid: 1, block: 256, args: [out + 16384, in_f32cvt]}
  - launch: {kernel: cvt_rzi_f32_f32, grid: 1, block: 256, args: [out + 17408, in_f32cvt]}
  - launch: {kernel: cvt_rmi_f32_f32, grid: 1, block: 256, args: [out + 18432, in_f32cvt]}
  - launch: {kernel: cvt_rpi_f32_f32, grid: 1, block: 256, args: [out + 19456, in_f32cvt]}
  - launch: {kernel: cvt_f32_f16, grid: 1, block: 256, args: [out + 20480, in_f16cvt]}
  - launch: {kernel: cvt_sat_f32_f32, grid: 1, block: 256, args: [out + 21504, in_f32cvt]}
  - launch: {kernel: cvt_sat_f32_f16, grid: 1, block: 256, args: [out + 22528, in_f16cvt]}
  - launch: {kernel: cvt_ftz_f32_f32, grid: 1, block: 256, args: [out + 23552, in_f32cvt]}
  - launch: {kernel: cvt_rn_ftz_f32_f64, grid: 1, block: 256, args: [out + 24576, in_f64cvt]}
  - launch: {kernel: cvt_rn_sat_f32_f64, grid: 1, block: 256, args: [out + 25600, in_f64cvt]}
  - launch: {kernel: cvt_rn_ftz_f16_f32, grid: 1, block: 256, args: [out + 26624, in_f32cvt]}
  - launch: {kernel: cvt_rn_sat_f16_f32, grid: 1, block: 256, args: [out + 27648, in_f32cvt]}
  - launch: {kernel: cvt_rpi_ftz_f32_f32, grid: 1, block: 256, args: [out + 28672, in_f32cvt]}
  - expect: {buffer: out, file: expected/core-cvt-float-f32.npy}
