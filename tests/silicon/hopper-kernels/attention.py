# BM=128, BN=64, D=64, CAUSAL=False, num_warps=8, num_stages=3
import triton
import triton.language as tl


@triton.jit
def attention(q, k, v, z, length, scale, BM: tl.constexpr, BN: tl.constexpr, D: tl.constexpr,
              CAUSAL: tl.constexpr):
    head, d = tl.program_id(1) * length * D, tl.arange(0, D)
    rows = tl.program_id(0) * BM + tl.arange(0, BM)
    queries = tl.load(q + head + rows[:, None] * D + d[None, :])
    peak, weight = tl.full((BM,), -float("inf"), tl.float32), tl.zeros((BM,), tl.float32)
    total = tl.zeros((BM, D), tl.float32)
    end = (tl.program_id(0) + 1) * BM if CAUSAL else length
    for at in range(0, end, BN):
        keys = at + tl.arange(0, BN)
        scores = tl.dot(queries, tl.load(k + head + keys[None, :] * D + d[:, None])) * scale
        if CAUSAL:
            scores = tl.where(keys[None, :] <= rows[:, None], scores, -float("inf"))
        higher = tl.maximum(peak, tl.max(scores, 1))
        shares, fade = tl.exp2(scores - higher[:, None]), tl.exp2(peak - higher)
        values = tl.load(v + head + keys[:, None] * D + d[None, :])
        total = tl.dot(shares.to(tl.float16), values, total * fade[:, None])
        peak, weight = higher, weight * fade + tl.sum(shares, 1)
    tl.store(z + head + rows[:, None] * D + d[None, :], (total / weight[:, None]).to(tl.float16))
