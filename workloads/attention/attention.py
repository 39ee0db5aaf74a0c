"""The source of attention.ptx: Triton 3.6 for sm_90a, with 4 warps and 2 stages.

Each block takes 64 queries of one head, and reads all of that head's keys and values by TMA.
"""
import triton
import triton.language as tl

TILE = tl.constexpr(64)  # queries of a block, keys of a round, and the width of a head


@triton.jit
def attention(q, k, v, z, queries, length, scale):  # type: ignore[no-untyped-def]
    heads, head = tl.num_programs(1), tl.program_id(1)
    keys = tl.make_tensor_descriptor(k, [heads * length, TILE], [TILE, 1], [TILE, TILE])
    values = tl.make_tensor_descriptor(v, [heads * length, TILE], [TILE, 1], [TILE, TILE])
    rows = head * queries + tl.program_id(0) * TILE + tl.arange(0, TILE)
    places = rows[:, None] * TILE + tl.arange(0, TILE)[None, :]
    asked = tl.load(q + places)
    best = tl.full((TILE,), -float("inf"), tl.float32)
    mass = tl.zeros((TILE,), tl.float32)
    answer = tl.zeros((TILE, TILE), tl.float32)
    for at in range(head * length, (head + 1) * length, TILE):
        match = tl.dot(asked, keys.load([at, 0]).T) * scale
        new_best = tl.maximum(best, tl.max(match, 1))
        weights, decay = tl.exp2(match - new_best[:, None]), tl.exp2(best - new_best)
        answer = tl.dot(weights.to(tl.float16), values.load([at, 0]), answer * decay[:, None])
        best, mass = new_best, mass * decay + tl.sum(weights, 1)
    tl.store(z + places, answer / mass[:, None])
