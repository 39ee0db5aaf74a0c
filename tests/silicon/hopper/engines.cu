// The latencies and rates of bulk copies, mbarriers and a cluster's shared memory.
#include "async.cuh"

#define TILE shared_address(tile + 256)
#define BARRIER shared_address(tile)

/// Each round waits for `count` boxes, whose rows follow each other.
KERNEL load_boxes(MAP map, Word bytes, Word rows, Word count, Word rounds) {
  set_up(BARRIER);
  if (threadIdx.x != 0) return;
  for (Word round = 0; round < rounds; ++round) {
    expect(BARRIER, bytes * count);
#pragma unroll 1
    for (Word box = 0; box < count; ++box)
      asm volatile(
          "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
          "[%0], [%1, {0, %3}], [%2];" ::"r"(TILE + box * ((bytes + 127) & ~127)),
          "l"(&map), "r"(BARRIER), "r"((blockIdx.x * count + box) * rows)
          : "memory");
    await(BARRIER, round % 2);
  }
}

/// Every `sharers` blocks, `apart` from each other, stream through the same boxes of 8 KiB.
KERNEL share_boxes(MAP map, Word sharers, Word apart, Word rounds) {
  for (int stage = 0; stage < 4; ++stage) set_up(BARRIER + 8 * stage);
  if (threadIdx.x != 0) return;
  const Word team = blockIdx.x / (apart * sharers) * apart + blockIdx.x % apart;
  for (Word round = 0; round < rounds + 4; ++round) {
    const Word barrier = BARRIER + round % 4 * 8;
    if (round >= 4) await(barrier, (round / 4 - 1) % 2);
    if (round >= rounds) continue;
    expect(barrier, 16384);
    for (Word box = 0; box < 2; ++box)
      asm volatile(
          "cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
          "[%0], [%1, {%4, %3}], [%2];" ::"r"(TILE + round % 4 * 16384 + box * 8192),
          "l"(&map), "r"(barrier), "r"((team * 2 + round / 2 % 2) * 64 + round / 4 % 2 * 16384),
          "r"(box * 128 + round % 2 * 256)
          : "memory");
  }
}

KERNEL load_bytes(const char* in, Word bytes, Word rounds) {
  set_up(BARRIER);
  if (threadIdx.x != 0) return;
  for (Word round = 0; round < rounds; ++round) {
    expect(BARRIER, bytes);
    asm volatile(
        "cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [%0], [%1], %3, "
        "[%2];" ::"r"(TILE),
        "l"(in + blockIdx.x * bytes), "r"(BARRIER), "r"(bytes)
        : "memory");
    await(BARRIER, round % 2);
  }
}

KERNEL store_boxes(MAP map, Word rows, Word only_read, Word rounds) {
  for (Word round = 0; round < rounds; ++round) {
    asm volatile(
        "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group [%1, {0, %2}], [%0];"
        "cp.async.bulk.commit_group;" ::"r"(TILE),
        "l"(&map), "r"(blockIdx.x * rows)
        : "memory");
    if (only_read)
      asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
    else
      asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
  }
}

/// Two warps, or two blocks, wake each other in turn.
KERNEL rally(Word is_across, Word rounds) {
  set_up(BARRIER);
  set_up(BARRIER + 8);
  sync_cluster();
  const Word side = is_across ? own_rank() : threadIdx.x / 32;
  const Word other = in_block(BARRIER + 8 * (1 - side), next_rank());
  for (Word round = 0; round < rounds && threadIdx.x % 32 == 0; ++round) {
    if (side == 1) await(BARRIER + 8, round % 2);
    if (is_across)
      asm volatile("mbarrier.arrive.shared::cluster.b64 _, [%0];" ::"r"(other) : "memory");
    else
      asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(BARRIER + 8 * (1 - side))
                   : "memory");
    if (side == 0) await(BARRIER, round % 2);
  }
  sync_cluster();
}

KERNEL meet(Word is_relaxed, Word rounds) {
  for (Word round = 0; round < rounds; ++round) {
    if (is_relaxed)
      asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
    else
      sync_cluster();
  }
}

KERNEL fence(Word rounds) {
  for (Word round = 0; round < rounds; ++round) asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

KERNEL chase_peer(Word* out, Word rounds) {
  tile[threadIdx.x] = in_block(shared_address(tile + threadIdx.x), own_rank());
  sync_cluster();
  Word at = in_block(shared_address(tile + threadIdx.x), next_rank());
  for (Word round = 0; round < rounds; ++round) {
    Word zero;
    asm volatile("ld.shared::cluster.u32 %0, [%1];" : "=r"(zero) : "r"(at) : "memory");
    at += zero == 1;
  }
  out[threadIdx.x] = at == 1;
  sync_cluster();
}

/// The lanes are `stride` bytes apart.
#define ON_PEER(name, ...)                                                             \
  KERNEL name(Word* out, Word stride, Word rounds) {                                   \
    sync_cluster();                                                                    \
    Word at = in_block(TILE + threadIdx.x * stride % 16384, next_rank());              \
    Word sum = 0;                                                                      \
    _Pragma("unroll 4") for (Word round = 0; round < rounds; ++round) {                \
      Word value = 0;                                                                  \
      asm volatile(__VA_ARGS__ : "+r"(value) : "r"(at + round % 4 * 4096) : "memory"); \
      sum += value;                                                                    \
    }                                                                                  \
    if (sum == 1) *out = 0;                                                            \
    sync_cluster();                                                                    \
  }
ON_PEER(load_peer, "ld.volatile.shared::cluster.u32 %0, [%1];")
ON_PEER(store_peer, "st.volatile.shared::cluster.u32 [%1], %0;")
ON_PEER(add_peer, "red.shared::cluster.add.u32 [%1], 1;")

KERNEL copy_to_peer(Word bytes, Word rounds) {
  set_up(BARRIER);
  sync_cluster();
  for (Word round = 0; round < rounds; ++round) {
    expect(BARRIER, bytes);
    asm volatile(
        "cp.async.bulk.shared::cluster.shared::cta.mbarrier::complete_tx::bytes [%0], [%1], "
        "%3, [%2];" ::"r"(in_block(TILE + 16384, next_rank())),
        "r"(TILE), "r"(in_block(BARRIER, next_rank())), "r"(bytes)
        : "memory");
    await(BARRIER, round % 2);
    asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;");
  }
}

KERNEL idle(Word cycles) {
  for (const Long start = clock64(); clock64() - start < cycles;) __nanosleep(200);
}
