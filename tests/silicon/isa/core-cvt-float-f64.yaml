modules: [core-cvt-float-f64.ptx]
buffers:
  out: {type: u64, count: 2048, memory: gpu0}
  in_f64cvt: {type: u64, count: 256, memory: gpu0, fill: {file: inputs/in_f64cvt.npy}}
  in_f16cvt: {type: u16, count: 256, memory: gpu0, fill: {file: inputs/in_f16cvt.npy}}
  in_f32cvt: {type: u32, count: 256, memory: gpu0, fill: {file: inputs/in_f32cvt.npy}}
steps:
  - launch: {kernel: cvt_rni_f64_f64, grid: 1, block: 256, args: [out + 0, in_f64cvt]}
  - launch: {kernel: cvt_rzi_f64_f64, grid: 1, block: 256, args: [out + 2048, in_f64cvt]}
  - launch: {kernel: cvt_rmi_f64_f64, grid: 1, block: 256, args: [out + 4096, in_f64cvt]}
  - launch: {kernel: cvt_rpi_f64_f64, grid: 1, block: 256, args: [out + 6144, in_f64cvt]}
  - launch: {kernel: cvt_f64_f16, grid: 1, block: 256, args: [out + 8192, in_f16cvt]}
  - launch: {kernel: cvt_f64_f32, grid: 1, block: 256, args: [out + 10240, in_f32cvt]}
  - launch: {kernel: cvt_sat_f64_f64, grid: 1, block: 256, args: [out + 12288, in_f64cvt]}
  - launch: {kernel: cvt_ftz_f64_f32, grid: 1, block: 256, args: [out + 14336, in_f32cvt]}
  - expect: {buffer: out, file: expected/core-cvt-float-f64.npy}
