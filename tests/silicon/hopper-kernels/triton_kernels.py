"""The source of the cases `product-*` and `mapped-*`, each of which names its settings."""
import triton
import triton.language as tl


@triton.jit
def product(a, b, z, n, k, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr,
            TYPE: tl.constexpr):
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    columns = tl.program_id(1) * BN + tl.arange(0, BN)
    total = tl.zeros((BM, BN), tl.int32 if TYPE == tl.int8 else tl.float32)
    for at in range(0, k, BK):
        terms = at + tl.arange(0, BK)
        left = tl.load(a + rows[:, None] * k + terms[None, :]).to(TYPE)
        right = tl.load(b + columns[None, :] * k + terms[:, None]).to(TYPE)
        total = tl.dot(left, right, total, out_dtype=total.dtype)
    tl.store(z + rows[:, None] * n + columns[None, :], total.to(tl.float32))


@triton.jit
def mapped_product(a, b, z, n, k, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr,
                   ROLES: tl.constexpr):
    left = tl.make_tensor_descriptor(a, [n, k], [k, 1], [BM, BK])
    right = tl.make_tensor_descriptor(b, [n, k], [k, 1], [BN, BK])
    result = tl.make_tensor_descriptor(z, [n, n], [n, 1], [BM, BN])
    top, side = tl.program_id(0) * BM, tl.program_id(1) * BN
    total = tl.zeros((BM, BN), tl.float32)
    for at in tl.range(0, k, BK, warp_specialize=ROLES):
        total = tl.dot(left.load([top, at]), right.load([side, at]).T, total)
    result.store([top, side], total)


@triton.jit
def split_product(a, b, z, n, k, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    left = tl.make_tensor_descriptor(a, [n, k], [k, 1], [BM, BK])
    right = tl.make_tensor_descriptor(b, [n, k], [k, 1], [BN, BK])
    result = tl.make_tensor_descriptor(z, [n, n], [n, 1], [BM, BN])
    top, side = tl.program_id(0) * BM, tl.program_id(1) * BN
    total = tl.zeros((BM, BN), tl.float32)
    for at in range(tl.program_id(2) * BK, k, 2 * BK):
        total = tl.dot(left.load([top, at]), right.load([side, at]).T, total)
    result.atomic_add([top, side], total)
