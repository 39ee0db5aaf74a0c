#pragma once

#include <string_view>

namespace uvasim::runtime {

/// The two functions of CUDA's device runtime by which Numba's kernels synchronise a grid. The
/// barrier counts arrivals in the launch's workspace and never resets, so each round has its own
/// goal.
inline constexpr std::string_view grid_functions = R"(.version 7.0
.target sm_70
.address_size 64
.weak .func (.param .b64 group) cudaCGGetIntrinsicHandle(.param .b32 scope) {
  .reg .b32 %high, %low;
  .reg .b64 %workspace;
  mov.u32 %high, %envreg1;
  mov.u32 %low, %envreg2;
  mov.b64 %workspace, {%low, %high};
  st.param.b64 [group], %workspace;
  ret;
}
.weak .func (.param .b32 error) cudaCGSynchronize(.param .b64 group, .param .b32 flags) {
  .reg .pred %p;
  .reg .b32 %a, %b, %blocks, %goal;
  .reg .b64 %arrivals;
  ld.param.b64 %arrivals, [group];
  barrier.sync 0;
  mov.u32 %a, %tid.x;
  mov.u32 %b, %tid.y;
  or.b32 %a, %a, %b;
  mov.u32 %b, %tid.z;
  or.b32 %a, %a, %b;
  setp.ne.u32 %p, %a, 0;
  @%p bra leave;
  mov.u32 %a, %nctaid.x;
  mov.u32 %b, %nctaid.y;
  mul.lo.u32 %blocks, %a, %b;
  mov.u32 %b, %nctaid.z;
  mul.lo.u32 %blocks, %blocks, %b;
  atom.release.gpu.global.add.u32 %a, [%arrivals], 1;
  div.u32 %a, %a, %blocks;
  mad.lo.u32 %goal, %a, %blocks, %blocks;
wait:
  ld.acquire.gpu.global.u32 %a, [%arrivals];
  setp.lt.u32 %p, %a, %goal;
  @%p bra wait;
leave:
  barrier.sync 0;
  st.param.b32 [error], 0;
  ret;
})";

}  // namespace uvasim::runtime
