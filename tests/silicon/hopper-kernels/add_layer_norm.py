# BLOCK=2048, num_warps=4, num_stages=3
import triton
import triton.language as tl


@triton.jit
def add_layer_norm(x, skip, gain, bias, z, n, BLOCK: tl.constexpr):
    i = tl.arange(0, BLOCK)
    at, inside = tl.program_id(0) * n + i, i < n
    row = tl.load(x + at, mask=inside, other=0.0).to(tl.float32)
    row += tl.load(skip + at, mask=inside, other=0.0)
    centred = tl.where(inside, row - tl.sum(row, 0) / n, 0.0)
    unit = centred * tl.rsqrt(tl.sum(centred * centred, 0) / n + 1e-5)
    scaled = unit * tl.load(gain + i, mask=inside) + tl.load(bias + i, mask=inside)
    tl.store(z + at, scaled.to(tl.float16), mask=inside)
