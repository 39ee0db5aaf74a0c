"""Has NVIDIA's driver make the tensor map that a scenario gives a kernel."""
from __future__ import annotations

import ctypes as c
import math
from typing import Any, Sequence

from cuda_driver import PTR, U64, Driver

# CUtensorMapDataType, and the bytes of an element.
TYPES = {"u8": (0, 1), "u16": (1, 2), "u32": (2, 4), "s32": (3, 4), "u64": (4, 8), "s64": (5, 8),
         "f16": (6, 2), "f32": (7, 4), "f64": (8, 8), "bf16": (9, 2), "tf32": (11, 4)}
MAP_BYTES = 128


def array(kind: Any, values: Sequence[int]) -> Any:
    return (kind * 5)(*values)


def encode_tensor_map(cu: Driver, address: int, keys: dict[str, Any]) -> bytes:
    code, width = TYPES[keys["type"]]
    shape = keys["shape"]
    dense = [width * math.prod(shape[:inner]) for inner in range(1, len(shape))]
    room = c.create_string_buffer(2 * MAP_BYTES)
    place = -(-c.addressof(room) // MAP_BYTES) * MAP_BYTES
    tensor = (PTR(place), code, len(shape), U64(address), array(U64, shape),
              array(U64, keys.get("strides", dense)))
    manner = (array(c.c_uint32, keys.get("steps", [1] * len(shape))),
              [0, 16, 32].index(keys.get("interleave", 0)),
              [0, 32, 64, 128].index(keys.get("swizzle", 0)), 0, int(keys.get("outside") == "nan"))
    if "lower" in keys:
        cu.cuTensorMapEncodeIm2col(*tensor, array(c.c_int, keys["lower"]),
                                   array(c.c_int, keys["upper"]), *keys["box"], *manner)
    else:
        cu.cuTensorMapEncodeTiled(*tensor, array(c.c_uint32, keys["box"]), *manner)
    return c.string_at(place, MAP_BYTES)
