// What the blocks of a cluster know of each other, and do to each other's shared memory.
#include <cooperative_groups.h>

#include "../hopper/async.cuh"

constexpr int words = 512;
#define BARRIER shared_address(tile + words)
#define TILE shared_address(tile)

DEVICE Word block_number() {
  return blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
}

DEVICE void fill(Word arrivals = 1) {
  for (int i = threadIdx.x; i < words; i += blockDim.x) tile[i] = block_number() * 1000 + i;
  set_up(BARRIER, arrivals);
  sync_cluster();
}

DEVICE void show(Word* out, bool is_complete = true) {
  sync_cluster();
  for (int i = threadIdx.x; i < words; i += blockDim.x)
    out[block_number() * words + i] = is_complete ? tile[i] : 0;
}

#define READ(name) asm volatile("mov.u32 %0, %%" name ";" : "=r"(*out++))
#define READ3(name) \
  READ(name ".x");  \
  READ(name ".y");  \
  READ(name ".z")
KERNEL places(Word* out) {
  out += block_number() * 32;
  sync_cluster();
  READ3("clusterid");
  READ3("nclusterid");
  READ3("cluster_ctaid");
  READ3("cluster_nctaid");
  READ("cluster_ctarank");
  READ("cluster_nctarank");
  asm("{ .reg .pred p; mov.pred p, %%is_explicit_cluster; selp.u32 %0, 1, 0, p; }" : "=r"(*out++));
  asm("getctarank.shared::cluster.u32 %0, %1;" : "=r"(*out++) : "r"(in_block(TILE, next_rank())));
  Word* const theirs = cooperative_groups::this_cluster().map_shared_rank(tile, next_rank());
  for (const Word* place : {tile + 0, theirs}) {
    *out++ = __cluster_query_shared_rank(place);
    asm("{ .reg .pred p; isspacep.shared p, %1; selp.u32 %0, 1, 0, p; }"
        : "=r"(*out++)
        : "l"(place));
    *out++ = __isClusterShared(place);
  }
}

KERNEL accesses(Word* out) {
  fill();
  const Word next = in_block(TILE + 4 * threadIdx.x, next_rank());
  Word value;
  asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(value) : "r"(next) : "memory");
  asm volatile("st.shared::cluster.u32 [%0 + 512], %1;" ::"r"(next), "r"(3 * value) : "memory");
  asm volatile("red.relaxed.cluster.shared::cluster.add.u32 [%0 + 1024], 7;" ::"r"(next)
               : "memory");
  auto cluster = cooperative_groups::this_cluster();
  atomicAdd(
      cluster.map_shared_rank(tile + 400 + threadIdx.x % 5, threadIdx.x % cluster.num_blocks()),
      value);
  show(out);
}

KERNEL stores(Word* out) {
  fill();
  const Word next = in_block(TILE + 16 * threadIdx.x, next_rank());
  const Word barrier = in_block(BARRIER, next_rank());
  if (threadIdx.x == 0) expect(BARRIER, 64 * 16 + 64 * 4);
  if (threadIdx.x < 64) {
    asm volatile(
        "st.async.weak.shared::cluster.mbarrier::complete_tx::bytes.v4.b32 [%0], "
        "{%2, 1, 2, %3}, [%1];" ::"r"(next),
        "r"(barrier), "r"(own_rank()), "r"(threadIdx.x)
        : "memory");
  } else {
    asm volatile(
        "red.async.relaxed.cluster.shared::cluster.mbarrier::complete_tx::bytes.add.u32 "
        "[%0], 5, [%1];" ::"r"(next),
        "r"(barrier)
        : "memory");
  }
  show(out, await(BARRIER));
}

KERNEL copies(Word* out) {
  fill();
  const Word next = in_block(TILE, next_rank());
  if (threadIdx.x == 0) {
    expect(BARRIER, 592 + 256);
    asm volatile(
        "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes "
        "[%0 + 1024], [%1], 592, [%2];"
        "cp.reduce.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes."
        "add.u32 [%0 + 1792], [%1], 256, [%2];" ::"r"(next),
        "r"(TILE), "r"(in_block(BARRIER, next_rank()))
        : "memory");
  }
  show(out, await(BARRIER));
}

/// In clusters of four, each block fetches a part for all, and the first another for two.
KERNEL multicast(Word* out, const Word* in, MAP map) {
  fill();
  if (threadIdx.x == 0) {
    expect(BARRIER, 4 * 256 + (own_rank() % 2) * 1024);
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes.multicast::cluster"
        " [%0], [%1], 256, [%2], %3;" ::"r"(TILE + 256 * own_rank()),
        "l"(in + 64 * block_number()), "r"(BARRIER), "h"((short)15)
        : "memory");
    if (own_rank() == 0)
      asm volatile(
          "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes."
          "multicast::cluster [%0], [%1, {0, %4}], [%2], %3;" ::"r"(TILE + 1024),
          "l"(&map), "r"(BARRIER), "h"((short)10), "r"(block_number())
          : "memory");
  }
  show(out, await(BARRIER));
}

/// A number goes round the cluster, through global memory. Most threads leave before the end.
KERNEL relay(Word* out) {
  fill();
  if (threadIdx.x > 0) return;
  Word* const own = out + block_number();
  for (Word lap = 0; lap < 3; ++lap) {
    if (own_rank() > 0) await(BARRIER, lap % 2);
    asm volatile("fence.acq_rel.cluster;" ::: "memory");
    *own += own_rank() > 0 ? own[-1] : 1;
    asm volatile("mbarrier.arrive.release.cluster.shared::cluster.b64 _, [%0];" ::"r"(
                     in_block(BARRIER, next_rank()))
                 : "memory");
    if (own_rank() == 0) await(BARRIER, lap % 2);
    asm volatile("fence.acq_rel.cluster;" ::: "memory");
  }
  sync_cluster();
}
