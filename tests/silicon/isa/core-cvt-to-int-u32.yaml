modules: [core-cvt-to-int-u32.ptx]
buffers:
  out: {type: u32, count: 7168, memory: gpu0}
  in_f32cvt: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32cvt.npy}}
  in_f64cvt: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64cvt.npy}}
  in_f16cvt: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_f16cvt.npy}}
steps:
  - launch: {kernel: cvt_rni_s32_f32, grid: 1, block: 256, args: [out + 0, in_f32cvt]}
  - launch: {kernel: cvt_rzi_s32_f32, grid: 1, block: 256, args: [out + 1024, in_f32cvt]}
  - launch: {kernel: cvt_rmi_s32_f32, grid: 1, block: 256, args: [out + 2048, in_f32cvt]}
  - launch: {kernel: cvt_rpi_s32_f32, grid: 1, block: 256, args: [out + 3072, in_f32cvt]}
  - launch: {kernel: cvt_rni_u32_f32, grid: 1, block: 256, args: [out + 4096, in_f32cvt]}
  - launch: {kernel: cvt_rzi_u32_f32, grid: 1, block: 256, args: [out + 5120, in_f32cvt]}
  - launch: {kernel: cvt_rmi_u32_f32, grid: 1, block: 256, args: [out + 6144, in_f32cvt]}
  - launch: {kernel: cvt_rpi_u32_f32, grid: 1, block: 256, args: [out + 7168, in_f32cvt]}
  - launch: {kernel: cvt_rni_s32_f64, grid: 1, block: 256, args: [out + 8192, in_f64cvt]}
  - launch: {kernel: cvt_rzi_s32_f64, grid: 1, block: 256, args: [out + 9216, in_f64cvt]}
  - launch: {kernel: cvt_rmi_s32_f64, grid: 1, block: 256, args: [out + 10240, in_f64cvt]}
  - launch: {kernel: cvt_rpi_s32_f64, grid: 1, block: 256, args: [out + 11264, in_f64cvt]}
  - launch: {kernel: cvt_rni_s32_f16, grid: 1, block: 256, args: [out + 12288, in_f16cvt]}
  - launch: {kernel: cvt_rzi_s32_f16, grid: 1, block: 256, args: [out + 13312, in_f16cvt]}
  - launch: {kernel: cvt_rmi_s32_f16, grid: 1, block: 256, args: [out + 14336, in_f16cvt]}
  - launch: {kernel: cvt_rpi_s32_f16, grid: 1, block: 256, args: [out + 15360, in_f16cvt]}
  - launch: {kernel: cvt_rzi_u8_f32, grid: 1, block: 256, args: [out + 16384, in_f32cvt]}
  - launch: {kernel: cvt_rzi_s16_f32, grid: 1, block: 256, args: [out + 17408, in_f32cvt]}
  - launch: {kernel: cvt_rzi_u16_f64, grid: 1, block: 256, args: [out + 18432, in_f64cvt]}
  - launch: {kernel: cvt_rzi_u32_f64, grid: 1, block: 256, args: [out + 19456, in_f64cvt]}
  - launch: {kernel: cvt_rzi_s8_f16, grid: 1, block: 256, args: [out + 20480, in_f16cvt]}
  - launch: {kernel: cvt_rzi_u16_f16, grid: 1, block: 256, args: [out + 21504, in_f16cvt]}
  - launch: {kernel: cvt_rni_s8_f32, grid: 1, block: 256, args: [out + 22528, in_f32cvt]}
  - launch: {kernel: cvt_rni_sat_s8_f32, grid: 1, block: 256, args: [out + 23552, in_f32cvt]}
  - launch: {kernel: cvt_rni_u16_f32, grid: 1, block: 256, args: [out + 24576, in_f32cvt]}
  - launch: {kernel: cvt_rni_sat_u16_f32, grid: 1, block: 256, args: [out + 25600, in_f32cvt]}
  - launch: {kernel: cvt_rpi_ftz_s32_f32, grid: 1, block: 256, args: [out + 26624, in_f32cvt]}
  - launch: {kernel: cvt_rmi_ftz_s32_f32, grid: 1, block: 256, args: [out + 27648, in_f32cvt]}
  - expect: {buffer: out, file: expected/core-cvt-to-int-u32.npy}
