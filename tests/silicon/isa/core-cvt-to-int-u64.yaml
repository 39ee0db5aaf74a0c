modules: [core-cvt-to-int-u64.ptx]
buffers:
  out: {type: u64, count: 3328, memory: gpu0}
  in_f32cvt: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32cvt.npy}}
  in_f64cvt: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64cvt.npy}}
  in_f16cvt: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_f16cvt.npy}}
steps:
  - launch: {kernel: cvt_rni_s64_f32, grid: 1, block: 256, args: [out + 0, in_f32cvt]}
  - launch: {kernel: cvt_rzi_s64_f32, grid: 1, block: 256, args: [out + 2048, in_f32cvt]}
  - launch: {kernel: cvt_rmi_s64_f32, grid: 1, block: 256, args: [out + 4096, in_f32cvt]}
  - launch: {kernel: cvt_rpi_s64_f32, grid: 1, block: 256, args: [out + 6144, in_f32cvt]}
  - launch: {kernel: cvt_rni_u64_f64, grid: 1, block: 256, args: [out + 8192, in_f64cvt]}
  - launch: {kernel: cvt_rzi_u64_f64, grid: 1, block: 256, args: [out + 10240, in_f64cvt]}
  - launch: {kernel: cvt_rmi_u64_f64, grid: 1, block: 256, args: [out + 12288, in_f64cvt]}
  - launch: {kernel: cvt_rpi_u64_f64, grid: 1, block: 256, args: [out + 14336, in_f64cvt]}
  - launch: {kernel: cvt_rzi_u64_f32, grid: 1, block: 256, args: [out + 16384, in_f32cvt]}
  - launch: {kernel: cvt_rzi_s64_f64, grid: 1, block: 256, args: [out + 18432, in_f64cvt]}
  - launch: {kernel: cvt_rzi_s64_f16, grid: 1, block: 256, args: [out + 20480, in_f16cvt]}
  - launch: {kernel: cvt_rni_s64_f64, grid: 1, block: 256, args: [out + 22528, in_f64cvt]}
  - launch: {kernel: cvt_rni_sat_s64_f64, grid: 1, block: 256, args: [out + 24576, in_f64cvt]}
  - expect: {buffer: out, file: expected/core-cvt-to-int-u64.npy}
