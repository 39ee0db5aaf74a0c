// Hopper's asynchronous instructions, for the cases that are measured on an H100.
#pragma once

#define KERNEL extern "C" __global__ void
#define DEVICE __device__ __forceinline__
#define MAP const __grid_constant__ TensorMap

using Word = unsigned;
using Long = unsigned long long;

struct alignas(64) TensorMap {
  char bytes[128];
};

extern __shared__ __align__(1024) Word tile[];

DEVICE Word shared_address(const void* place) { return __cvta_generic_to_shared(place); }

DEVICE Word in_block(Word address, Word rank) {
  asm("mapa.shared::cluster.u32 %0, %0, %1;" : "+r"(address) : "r"(rank));
  return address;
}

DEVICE Word own_rank() {
  Word rank;
  asm("mov.u32 %0, %%cluster_ctarank;" : "=r"(rank));
  return rank;
}

DEVICE Word next_rank() {
  Word blocks;
  asm("mov.u32 %0, %%cluster_nctarank;" : "=r"(blocks));
  return (own_rank() + 1) % blocks;
}

DEVICE void sync_cluster() {
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}

/// Also shows the block's earlier stores to the engine.
DEVICE void set_up(Word barrier, Word arrivals = 1) {
  if (threadIdx.x == 0)
    asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
  asm volatile("fence.proxy.async; fence.mbarrier_init.release.cluster;" ::: "memory");
  __syncthreads();
}

DEVICE void expect(Word barrier, Word bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
               : "memory");
}

/// Gives up in the end, so that a wrong count cannot hang a card.
DEVICE bool await(Word barrier, Word parity = 0) {
  Word is_over = 0;
#pragma unroll 1
  for (int tries = 0; tries < 2000 && !is_over; ++tries) {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2, 20000;"
        "selp.u32 %0, 1, 0, p; }"
        : "=r"(is_over)
        : "r"(barrier), "r"(parity)
        : "memory");
  }
  return is_over;
}

DEVICE void finish_group() {
  asm volatile("cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::: "memory");
}
