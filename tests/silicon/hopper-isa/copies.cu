// Bulk copies, plain and of tensors. A load shows all of the tile, and whether it was complete.
#include "../hopper/async.cuh"

constexpr int words = 2048;
#define BARRIER shared_address(tile + words)
#define TILE shared_address(tile)

DEVICE void fill(const Word* from) {
  for (int i = threadIdx.x; i < words; i += blockDim.x) tile[i] = from ? from[i] : 0xEEEEEEEE;
  set_up(BARRIER);
}

DEVICE void show(Word* out) {
  const bool is_complete = await(BARRIER);
  for (int i = threadIdx.x; i < words; i += blockDim.x) out[i] = tile[i];
  if (threadIdx.x == 0) out[words] = is_complete;
}

#define COORDINATES int a, int b, int c, int d, int e
#define OPERANDS(map) "r"(TILE + at), "l"(map), "r"(BARRIER), "r"(a), "r"(b), "r"(c), "r"(d), "r"(e)
#define LOAD(name, form, place, ...)                                                              \
  KERNEL name(MAP map, Word* out, Word at, Word bytes, COORDINATES, int u, int v, int w) {        \
    fill(nullptr);                                                                                \
    if (threadIdx.x == 0) {                                                                       \
      asm volatile("prefetch.tensormap [%0];" ::"l"(&map));                                       \
      expect(BARRIER, bytes);                                                                     \
      asm volatile("cp.async.bulk.tensor." form ".mbarrier::complete_tx::bytes [%0], [%1, " place \
                   "], [%2]" __VA_ARGS__ ";" ::OPERANDS(&map),                                    \
                   "h"((short)u), "h"((short)v), "h"((short)w)                                    \
                   : "memory");                                                                   \
    }                                                                                             \
    show(out);                                                                                    \
  }
LOAD(load1, "1d.shared::cluster.global", "{%3}")
LOAD(load2, "2d.shared::cluster.global.tile", "{%3, %4}")
LOAD(load3, "3d.shared::cta.global", "{%3, %4, %5}")
LOAD(load5, "5d.shared::cluster.global", "{%3, %4, %5, %6, %7}")
LOAD(gather3, "3d.shared::cluster.global.im2col", "{%3, %4, %5}", ", {%8}")
LOAD(gather4, "4d.shared::cluster.global.im2col", "{%3, %4, %5, %6}", ", {%8, %9}")

#define STORE(name, form, place)                                                         \
  KERNEL name(MAP map, const Word* in, Word at, COORDINATES) {                           \
    fill(in);                                                                            \
    if (threadIdx.x != 0) return;                                                        \
    asm volatile(form ".bulk_group [%1, " place "], [%0];" ::OPERANDS(&map) : "memory"); \
    finish_group();                                                                      \
  }
#define REDUCE(op) \
  STORE(reduce_##op, "cp.reduce.async.bulk.tensor.2d.global.shared::cta." #op, "{%3, %4}")
STORE(store2, "cp.async.bulk.tensor.2d.global.shared::cta", "{%3, %4}")
STORE(store3, "cp.async.bulk.tensor.3d.global.shared::cta", "{%3, %4, %5}")
STORE(scatter4, "cp.async.bulk.tensor.4d.global.shared::cta.im2col_no_offs", "{%3, %4, %5, %6}")
REDUCE(add)
REDUCE(min)
REDUCE(max)
REDUCE(inc)
REDUCE(dec)
REDUCE(xor)
#define PLAIN(name, form)                                                                 \
  KERNEL name(Word* out, const Word* in, Word bytes) {                                    \
    fill(in);                                                                             \
    if (threadIdx.x >= 2) return;                                                         \
    asm volatile(form " [%0], [%1], %2;" ::"l"(out + threadIdx.x * words / 2), "r"(TILE), \
                 "r"(bytes)                                                               \
                 : "memory");                                                             \
    finish_group();                                                                       \
  }
PLAIN(plain_store, "cp.async.bulk.global.shared::cta.bulk_group")
PLAIN(plain_add_f32, "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32")
PLAIN(plain_add_bf16, "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.noftz.bf16")
PLAIN(plain_min_s64, "cp.reduce.async.bulk.global.shared::cta.bulk_group.min.s64")

/// Adds a box of 64 bytes by 8 rows, through a map that it builds and then changes in place.
#define REPLACE(field, ...) "tensormap.replace.tile." field ".b1024." __VA_ARGS__ ";"
template <int Type>
DEVICE void add_by_own_map(Word* out, const Word* in, Word* map, Word element) {
  fill(in);
  Word* const draft = tile + words + 32;
  if (threadIdx.x >= 32) return;
  draft[threadIdx.x] = 0;
  __syncwarp();
  if (threadIdx.x == 0) {
    asm volatile(
        REPLACE("rank.shared::cta", "b32 [%0], 1") REPLACE("box_dim.shared::cta", "b32 [%0], 0, %1")
            REPLACE("box_dim.shared::cta", "b32 [%0], 1, 8")
                REPLACE("global_dim.shared::cta", "b32 [%0], 0, %2")
                    REPLACE("global_dim.shared::cta", "b32 [%0], 1, 7")
                        REPLACE("global_stride.shared::cta", "b64 [%0], 0, 256")
                            REPLACE("element_stride.shared::cta", "b32 [%0], 0, 1")
                                REPLACE("element_stride.shared::cta", "b32 [%0], 1, 1")
                                    REPLACE("elemtype.shared::cta", "b32 [%0], %3")
                                        REPLACE("swizzle_mode.shared::cta",
                                                "b32 [%0], 2")::"r"(shared_address(draft)),
        "r"(64 / element), "r"(200 / element), "n"(Type)
        : "memory");
  }
  __syncwarp();
  asm volatile(
      "tensormap.cp_fenceproxy.global.shared::cta.tensormap::generic.release.gpu.sync."
      "aligned [%0], [%1], 128;" ::"l"(map),
      "r"(shared_address(draft))
      : "memory");
  __syncwarp();
  if (threadIdx.x != 0) return;
  asm volatile(REPLACE("global_address.global", "b64 [%0], %1")
               "fence.proxy.tensormap::generic.release.gpu;"
               "fence.proxy.tensormap::generic.acquire.gpu [%0], 128;"
               "cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.bulk_group [%0, {%3, 1}], [%2];"
               ::"l"(map), "l"(out), "r"(TILE), "r"(160 / element) : "memory");
  finish_group();
}
#define OWN(type, element)                                     \
  KERNEL own_map##type(Word* out, const Word* in, Word* map) { \
    add_by_own_map<type>(out, in, map, element);               \
  }
OWN(2, 4) OWN(4, 8) OWN(6, 2) OWN(7, 4) OWN(8, 4) OWN(9, 8) OWN(10, 2)
