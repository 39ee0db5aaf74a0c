# BM=128, BN=128, BK=64, num_warps=4, num_stages=3
import triton
import triton.language as tl


@triton.jit
def matmul(a, b, z, n, k, BM: tl.constexpr, BN: tl.constexpr, BK: tl.constexpr):
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    columns = tl.program_id(1) * BN + tl.arange(0, BN)
    inner = tl.arange(0, BK)
    left, right = a + rows[:, None] * k + inner[None, :], b + inner[:, None] * n + columns[None, :]
    total = tl.zeros((BM, BN), tl.float32)
    for _ in range(0, k, BK):
        total = tl.dot(tl.load(left), tl.load(right), total)
        left, right = left + BK, right + BK * n
    tl.store(z + rows[:, None] * n + columns[None, :], total.to(tl.float16))
