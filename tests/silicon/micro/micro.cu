// Kernels that each isolate one latency or throughput of the machine.
#include "common.cuh"

KERNEL empty() {}

// Node i of a ring lies i strides in, plus a skew that spreads wide strides over the cache sets.
static __device__ u64 node_offset(u32 i, u64 stride) {
  return i * stride + mix(i) % (stride / 128) * 128;
}

// Links a power-of-two number of nodes into one scattered cycle.
KERNEL link_ring(char* base, u32 nodes, u64 stride) {
  u32 i = thread_index();
  if (i < nodes)
    *(u64*)(base + node_offset(i, stride)) =
        node_offset((i * 1664525u + 1013904223u) & (nodes - 1), stride);
}

KERNEL chase(const char* base, u32 steps, u64* out) {
  u64 at = 0;
  for (u32 i = 0; i < steps; i++) at = *(const u64*)(base + at);
  *out = at;
}

// As chase, but past the L1 cache.
KERNEL chase_l2(const char* base, u32 steps, u64* out) {
  u64 at = 0;
  for (u32 i = 0; i < steps; i++) at = __ldcg((const u64*)(base + at));
  *out = at;
}

template <class T, class Step>
static __device__ void chain(T* out, u32 rounds, Step step) {
  T x = T(threadIdx.x + 1);
#pragma unroll 1
  for (u32 i = 0; i < rounds; i++) {
#pragma unroll
    for (int k = 0; k < 32; k++) x = step(x);
  }
  out[thread_index()] = x;
}

KERNEL chain_f32(float* out, u32 rounds) {
  chain(out, rounds, [](float x) { return fmaf(x, 0.999f, 0.5f); });
}
KERNEL chain_f64(double* out, u32 rounds) {
  chain(out, rounds, [](double x) { return fma(x, 0.999, 0.5); });
}
KERNEL chain_imad(u32* out, u32 rounds) {
  chain(out, rounds, [](u32 x) { return x * x + 12345u; });
}
KERNEL chain_logic(u32* out, u32 rounds) {
  chain(out, rounds, [](u32 x) { return x ^ x >> 3; });
}
KERNEL chain_idiv(u32* out, u32 rounds) {
  chain(out, rounds, [](u32 x) { return 0xfffffff1u / (x | 1); });
}
KERNEL chain_fdiv(float* out, u32 rounds) {
  chain(out, rounds, [](float x) { return 3.0f / x; });
}
KERNEL chain_sfu(float* out, u32 rounds) {
  chain(out, rounds, [](float x) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
  });
}
KERNEL chain_shuffle(u32* out, u32 rounds) {
  chain(out, rounds, [](u32 x) { return __shfl_sync(~0u, x, x); });
}
KERNEL chain_barrier(u32* out, u32 rounds) {
  chain(out, rounds, [](u32 x) {
    __syncthreads();
    return x + 1;
  });
}

// Lanes read words `stride` apart, so a stride of n is an n-way bank conflict.
KERNEL chain_shared(u32* out, u32 rounds, u32 stride) {
  __shared__ u32 words[1024];
  for (u32 i = threadIdx.x; i < 1024; i += blockDim.x) words[i] = 4 * ((i + 32) % 1024);
  __syncthreads();
  u32 at = 4 * (threadIdx.x % 32 * stride);
#pragma unroll 1
  for (u32 i = 0; i < rounds; i++) {
#pragma unroll
    for (int k = 0; k < 32; k++) at = *(volatile u32*)((char*)words + at);
  }
  out[thread_index()] = at;
}

KERNEL read16(const uint4* in, u32* out) {
  uint4 v = in[thread_index()];
  if ((v.x ^ v.y ^ v.z ^ v.w) == 0x9e3779b9u) *out = 1;
}
KERNEL write16(uint4* out) { out[thread_index()] = make_uint4(thread_index(), 1, 2, 3); }
KERNEL copy16(const uint4* in, uint4* out) { out[thread_index()] = in[thread_index()]; }

KERNEL read_strided(const u32* in, u32 stride, u32* out) {
  if (in[u64(thread_index()) * stride] == 0x9e3779b9u) *out = 1;
}

// Each group of `lanes` threads reads one random run of `lanes` words.
KERNEL read_random(const u32* in, u32 runs, u32 lanes, u32* out) {
  u32 i = thread_index();
  if (in[u64(mix(i / lanes) % runs) * lanes + i % lanes] == 0x9e3779b9u) *out = 1;
}

KERNEL add_atomically(u32* counters, u32 count) {
  atomicAdd(counters + mix(thread_index()) % count, thread_index());
}

// y = x after `rounds` multiply-adds: compute per byte is the knob.
KERNEL polish(const float* x, float* y, u32 rounds) {
  float v = x[thread_index()];
  for (u32 i = 0; i < rounds; i++) v = fmaf(v, 0.999f, 0.5f);
  y[thread_index()] = v;
}

// y[i] = table[random], for workloads that touch little of a large buffer.
KERNEL lookup(const float* table, u32 count, float* y) {
  y[thread_index()] = table[mix(thread_index()) % count];
}
