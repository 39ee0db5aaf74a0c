// Each kernel has one bug unless `Right` is true. They run as 2 blocks of 64 threads, on 100 words
// of `data` that have no values yet, and 128 of `zeros`.
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)
#define KERNEL(name)                                                                           \
  template <bool Right>                                                                        \
  __device__ __forceinline__ void name(int* data, int* zeros);                                 \
  extern "C" __global__ void name##_wrong(int* data, int* zeros) { name<false>(data, zeros); } \
  extern "C" __global__ void name##_right(int* data, int* zeros) { name<true>(data, zeros); }  \
  template <bool Right>                                                                        \
  __device__ __forceinline__ void name(int* data, int* zeros)

__device__ __forceinline__ int peek(const int* at) { return *(const volatile int*)at; }
__device__ __forceinline__ void poke(int* at, int value) { *(volatile int*)at = value; }

// out_of_bounds

KERNEL(into_padding) {
  if (I < (Right ? 100 : 101)) data[I] = 1;
}

KERNEL(far_away) {
  if (I == 0) data[Right ? 0 : 1 << 28] = 1;
}

KERNEL(into_shared_neighbour) {
  __shared__ int first[64], second[64];
  first[T] = second[T] = T;
  __syncthreads();
  zeros[I] = first[Right ? (T + 1) % 64 : T + 1] + second[T];
}

KERNEL(into_shared_padding) {
  __shared__ int few[60];
  if (Right && T >= 60) return;
  few[T] = T;
  zeros[I] = peek(&few[T]);
}

KERNEL(beyond_dynamic_shared) {
  extern __shared__ int dynamic[];  // 64 words
  poke(&dynamic[Right ? T : 2 * T], 1);
}

KERNEL(into_local_padding) {
  volatile int own[5];
  for (int k = 0; k < zeros[I] + (Right ? 5 : 6); ++k) own[k] = k;
  zeros[I] = own[zeros[I]];
}

__device__ int table[64], neighbour[64];
KERNEL(into_next_variable) { zeros[I] = table[Right ? T : T + 1] + neighbour[Right ? T : T + 1]; }

// uninitialised_read

KERNEL(never_written) {
  if (Right && I < 100) poke(&data[I], 1);
  if (I < 100) zeros[I] = peek(&data[I]);
}

KERNEL(counter_not_cleared) { atomicAdd(Right ? zeros : data, 1); }

KERNEL(shared_half_written) {
  __shared__ int tile[64];
  if (Right || T < 32) tile[T] = T;
  __syncthreads();
  zeros[I] = tile[63 - T];
}

// race

KERNEL(no_barrier_before_read) {
  __shared__ int tile[64];
  poke(&tile[T], 0);
  __syncthreads();
  tile[T] = T;
  if (Right) __syncthreads();
  zeros[I] = tile[63 - T];
}

KERNEL(no_barrier_before_write) {
  __shared__ int tile[64];
  tile[T] = T;
  __syncthreads();
  zeros[I] = tile[0];
  if (Right) __syncthreads();
  if (T == 0) poke(&tile[0], 7);
}

KERNEL(warp_in_lockstep) {
  __shared__ int tile[64];
  poke(&tile[T], 0);
  __syncthreads();
  tile[T] = T;
  if (Right) __syncwarp();
  zeros[I] = tile[T ^ 1];
}

KERNEL(half_a_warp_meets) {
  __shared__ int tile[64];
  poke(&tile[T], 0);
  __syncthreads();
  tile[T] = T;
  __syncwarp(T % 32 < 16 ? 0xFFFFu : 0xFFFF0000u);
  zeros[I] = tile[T ^ (Right ? 8 : 16)];
}

KERNEL(lost_update) {
  if (T != 0) return;
  Right ? atomicAdd(zeros, 1) : ++*zeros;
}

KERNEL(barrier_across_blocks) {
  zeros[I] = 1;
  __syncthreads();
  if (I < 100) data[I] = zeros[I ^ (Right ? 32 : 64)];
}

KERNEL(bytes_of_one_word) { reinterpret_cast<char*>(zeros)[Right ? I : I / 2] = T; }

KERNEL(cleared_while_counting) {
  __shared__ int count;
  if (T == 0) count = 0;
  if (Right) __syncthreads();
  atomicAdd(&count, 1);
}

KERNEL(read_while_counting) {
  atomicAdd(&zeros[blockIdx.x], 1);
  if (Right) __syncthreads();
  if (T == 0) data[blockIdx.x] = zeros[blockIdx.x];
}

KERNEL(narrow_atomics) { Right ? atomicAdd(zeros, 1) : atomicAdd_block(zeros, 1); }

enum class Fence { none, block, gpu };
template <Fence Scope>
__device__ __forceinline__ void fence() {
  asm volatile("" ::: "memory");
  if (Scope == Fence::block) __threadfence_block();
  if (Scope == Fence::gpu) __threadfence();
}

template <Fence Writer, Fence Reader>
__device__ __forceinline__ void pass_message(int* zeros) {
  if (I == 0) {
    zeros[1] = 42;
    fence<Writer>();
    poke(zeros, 1);
  } else if (I == 64) {
    while (peek(zeros) == 0) continue;
    fence<Reader>();
    zeros[2] = zeros[1];
  }
}
KERNEL(writer_has_no_fence) { pass_message<Right ? Fence::gpu : Fence::none, Fence::gpu>(zeros); }
KERNEL(reader_has_no_fence) { pass_message<Fence::gpu, Right ? Fence::gpu : Fence::none>(zeros); }
KERNEL(narrow_fence) { pass_message<Right ? Fence::gpu : Fence::block, Fence::gpu>(zeros); }

KERNEL(relaxed_for_acquire) {
  int seen = 0;
  if (I == 0) {
    zeros[1] = 42;
    asm volatile("st.release.gpu.b32 [%0], 1;" ::"l"(zeros) : "memory");
  }
  while (I == 64 && seen == 0) {
    if (Right) asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(zeros) : "memory");
    if (!Right) asm volatile("ld.relaxed.gpu.b32 %0, [%1];" : "=r"(seen) : "l"(zeros) : "memory");
  }
  if (seen != 0) zeros[2] = zeros[1];
}

KERNEL(lock_without_fences) {
  while (atomicCAS(zeros, 0, 1) != 0) continue;
  fence<Right ? Fence::gpu : Fence::none>();
  ++zeros[1];
  fence<Right ? Fence::gpu : Fence::none>();
  atomicExch(zeros, 0);
}

// The last block to finish adds up what all threads wrote, and clears the counter.
KERNEL(last_block_sums) {
  __shared__ bool is_last;
  if (I < 100) data[I] = 1;
  __threadfence();
  if (Right) __syncthreads();
  if (T == 0) is_last = atomicAdd(zeros, 1) == gridDim.x - 1;
  __syncthreads();
  if (!is_last) return;
  __threadfence();
  if (T == 0) zeros[0] = 0;
  zeros[1 + T] = data[T] + data[36 + T];
}

KERNEL(producer_arrives_early) {
  __shared__ int tile[32];
  if (T < 32) poke(&tile[T], 0);
  __syncthreads();
  if (T < 32) {
    if (Right) tile[T] = T;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
    if (!Right) tile[T] = T;
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    zeros[I] = tile[T - 32];
  }
}

// One instruction, whose lanes point at shared and at global memory.
KERNEL(generic_pointers) {
  __shared__ int tile[64];
  int* const mine = T % 2 == 0 ? &zeros[I] : &tile[Right ? T : T / 4];
  *mine = T;
  __syncthreads();
  if (I < 100) data[I] = *mine;
}

KERNEL(copy_without_barrier) {
  __shared__ int tile[64];
  poke(&tile[T], 0);
  __syncthreads();
  asm volatile(
      "{ .reg .u64 to; cvta.to.shared.u64 to, %0;\n"
      "cp.async.ca.shared.global [to], [%1], 4; cp.async.wait_all; }" ::"l"(&tile[T]),
      "l"(&zeros[I])
      : "memory");
  if (Right) __syncthreads();
  if (I < 100) data[I] = tile[63 - T];
}

__device__ __forceinline__ void copy_as_group(int* to, const int* from) {
  asm volatile(
      "{ .reg .u64 to; cvta.to.shared.u64 to, %0;\n"
      "cp.async.ca.shared.global [to], [%1], 4; cp.async.commit_group; }" ::"l"(to),
      "l"(from)
      : "memory");
}

template <int Spared>
__device__ __forceinline__ void wait_for_groups() {
  asm volatile("cp.async.wait_group %0;" ::"n"(Spared) : "memory");
}

KERNEL(copy_not_awaited) {
  __shared__ int tile[64];
  copy_as_group(&tile[T], &zeros[I]);
  if (Right) wait_for_groups<0>();
  if (I < 100) data[I] = tile[T];
}

KERNEL(copy_in_spared_group) {
  __shared__ int tile[2][64];
  copy_as_group(&tile[0][T], &zeros[I]);
  copy_as_group(&tile[1][T], &zeros[I]);
  wait_for_groups<1>();
  __syncthreads();
  if (I < 100) data[I] = tile[Right ? 0 : 1][63 - T];
  wait_for_groups<0>();
}

KERNEL(copy_awaited_after_barrier) {
  __shared__ int tile[64];
  copy_as_group(&tile[T], &zeros[I]);
  if (Right) wait_for_groups<0>();
  __syncthreads();
  if (!Right) wait_for_groups<0>();
  if (I < 100) data[I] = tile[T ^ 1];
}

// divergent_barrier

KERNEL(some_lanes_skip) {
  if (Right || T < 16) __syncthreads();
  zeros[I] = 1;
}

KERNEL(a_warp_skips) {
  if (Right && T >= 32) return;
  if (T < 32) __syncthreads();
  zeros[I] = 1;
}

KERNEL(two_barriers) {
  if ((Right ? blockIdx.x : T / 32) == 0) {
    poke(&zeros[I], 1);
    __syncthreads();
    poke(&zeros[I], 2);
  } else {
    __syncthreads();
    atomicAdd(&zeros[I], 3);
  }
}

KERNEL(uneven_loop) {
  int sum = 0;
#pragma unroll 1
  for (int k = 0; k < (Right ? 3 : 2 + T / 48); ++k) {
    sum += peek(&zeros[I]);
    __syncthreads();
  }
  zeros[I] = sum;
}

// For the scenarios that order whole launches.

extern "C" __global__ void fill(int* out) { out[I] = 1; }
extern "C" __global__ void move(const int* in, int* out) { out[I] = in[I]; }

extern "C" __global__ void send(int* words, int is_for_system) {
  words[1] = 42;
  is_for_system ? __threadfence_system() : __threadfence();
  poke(words, 1);
}
extern "C" __global__ void receive(int* words) {
  while (peek(words) == 0) continue;
  __threadfence_system();
  words[2] = words[1];
}
