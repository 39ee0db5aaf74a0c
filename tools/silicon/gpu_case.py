"""Runs a scenario on a real GPU.

It knows the part of the format that one GPU can run: literal numbers and tensor maps; `gpu0`,
`pinned` and `pageable` buffers; launch, copy, memset, record, wait, sync and repeat. It skips
`expect`.
"""
from __future__ import annotations

import ctypes as c
import re
import struct
import time
from pathlib import Path
from typing import Any, Callable, Iterator

import numpy as np
import yaml  # type: ignore[import]
from numpy.typing import NDArray

from cuda_driver import PTR, U64, Driver
from fills import contents
from tensor_maps import encode_tensor_map

HOST_SCRATCH = np.zeros(16 << 20, "u1")
MAX_DYNAMIC_SHARED_SIZE = 8
NON_PORTABLE_CLUSTER_SIZE = 14
CLUSTER_DIMENSION = 4


def flatten(steps: list[Any]) -> Iterator[tuple[str, dict[str, Any]]]:
    for step in steps:
        op, keys = (step, None) if isinstance(step, str) else next(iter(step.items()))
        if op == "repeat":
            for _ in range(keys["times"]):
                yield from flatten(keys["steps"])
        else:
            yield op, keys or {}


def dimensions(value: Any) -> list[int]:
    return [*map(int, np.atleast_1d(value)), 1, 1][:3]


class Case:
    """One scenario, loaded on the GPU."""

    def __init__(self, cu: Driver, path: Path) -> None:
        self.cu = cu
        scenario = yaml.safe_load(path.read_text())
        self.sources = [(path.parent / m).read_text() for m in scenario.get("modules", [])]
        self.modules = [cu.make(PTR, cu.cuModuleLoadData, s.encode()) for s in self.sources]
        self.specs = scenario.get("buffers", {})
        self.initial = {n: contents(s, path.parent) for n, s in self.specs.items()}
        self.pageable: list[NDArray[Any]] = []
        self.address = {n: self.allocate(s["memory"], self.initial[n].nbytes)
                        for n, s in self.specs.items()}
        self.steps = list(flatten(scenario["steps"]))
        self.streams: dict[Any, Any] = {None: None}
        self.events: dict[str, Any] = {}
        self.calls = [getattr(self, "prepare_" + op)(keys) for op, keys in self.steps]

    def allocate(self, memory: str, size: int) -> int:
        if memory == "gpu0":
            return int(self.cu.make(U64, self.cu.cuMemAlloc_v2, U64(size)).value)
        if memory == "pinned":
            return int(self.cu.make(U64, self.cu.cuMemHostAlloc, U64(size), 2).value)
        if memory != "pageable":
            raise ValueError(f"memory '{memory}' cannot be measured")
        self.pageable.append(np.zeros(size + 4096, "u1"))
        return -(-self.pageable[-1].ctypes.data // 4096) * 4096

    def close(self) -> None:
        for name, spec in self.specs.items():
            if spec["memory"] != "pageable":
                free = self.cu.cuMemFree_v2 if spec["memory"] == "gpu0" else self.cu.cuMemFreeHost
                free(U64(self.address[name]))
        for module in self.modules:
            self.cu.cuModuleUnload(module)

    def pointer(self, text: str) -> tuple[int, int]:
        """The address, and the bytes from there to the end of the buffer or symbol."""
        name, _, offset = (part.strip() for part in text.partition("+"))
        skip = int(offset or "0", 0)
        if name in self.address:
            return self.address[name] + skip, self.initial[name].nbytes - skip
        address, size = U64(), U64()
        self.cu.cuModuleGetGlobal_v2(c.byref(address), c.byref(size), self.modules[0],
                                     name.encode())
        return address.value + skip, size.value - skip

    def stream(self, keys: dict[str, Any]) -> Any:
        name = keys.get("stream")
        if name not in self.streams:
            self.streams[name] = self.cu.make(PTR, self.cu.cuStreamCreate, 0)
        return self.streams[name]

    def event(self, name: str) -> Any:
        if name not in self.events:
            self.events[name] = self.cu.make(PTR, self.cu.cuEventCreate, 0)
        return self.events[name]

    def encode(self, value: Any, kind: str) -> bytes:
        if isinstance(value, dict):
            buffer = self.specs[value["tensor"].partition("+")[0].strip()]
            return encode_tensor_map(self.cu, self.pointer(value["tensor"])[0],
                                     {"type": buffer.get("type", "u8")} | value)
        width = int(kind[1:]) // 8
        if isinstance(value, float) or kind[0] == "f":
            return struct.pack({2: "e", 4: "f", 8: "d"}[width], value)
        number = self.pointer(value)[0] if isinstance(value, str) else value
        return int(number % 256**width).to_bytes(width, "little")

    def prepare_launch(self, keys: dict[str, Any]) -> Callable[[], None]:
        cu, kernel = self.cu, keys["kernel"]
        pattern = re.compile(rf"\.entry\s+{re.escape(kernel)}\s*\((.*?)\)", re.S)
        module, found = next((m, f) for m, s in zip(self.modules, self.sources)
                             if (f := pattern.search(s)))
        kinds = re.findall(r"\.param\s+(?:\.align \d+\s+)?\.([usfb]\d+)", found[1])
        function = cu.make(PTR, cu.cuModuleGetFunction, module, kernel.encode())
        shared = keys.get("shared", 0)
        if shared > 48 << 10:
            cu.cuFuncSetAttribute(function, MAX_DYNAMIC_SHARED_SIZE, shared)
        values = [c.create_string_buffer(self.encode(v, k))
                  for v, k in zip(keys.get("args", []), kinds, strict=True)]
        table = (PTR * len(values))(*map(c.addressof, values))
        shape = dimensions(keys["grid"]) + dimensions(keys["block"])
        stream = self.stream(keys)
        if "cluster" in keys:
            cu.cuFuncSetAttribute(function, NON_PORTABLE_CLUSTER_SIZE, 1)
            attribute = c.create_string_buffer(
                struct.pack("i4x3I52x", CLUSTER_DIMENSION, *dimensions(keys["cluster"])))
            config = struct.pack("7IPPI4x", *shape, shared, stream.value if stream else 0,
                                 c.addressof(attribute), 1)

            def launch_clusters(_alive: object = (values, attribute)) -> None:
                cu.cuLaunchKernelEx(config, function, table, None)
            return launch_clusters

        def launch(_alive: object = values) -> None:
            cu.cuLaunchKernel(function, *shape, shared, stream, table, None)
        return launch

    def prepare_copy(self, keys: dict[str, Any]) -> Callable[[], None]:
        (source, have), (target, room) = self.pointer(keys["from"]), self.pointer(keys["to"])
        args = U64(target), U64(source), U64(keys.get("bytes", min(have, room))), self.stream(keys)
        return lambda: self.cu.cuMemcpyAsync(*args)

    def prepare_memset(self, keys: dict[str, Any]) -> Callable[[], None]:
        target, room = self.pointer(keys["buffer"])
        args = U64(target), keys.get("value", 0), U64(keys.get("bytes", room)), self.stream(keys)
        return lambda: self.cu.cuMemsetD8Async(*args)

    def prepare_record(self, keys: dict[str, Any]) -> Callable[[], None]:
        return lambda: self.cu.cuEventRecord(self.event(keys["event"]), self.stream(keys))

    def prepare_wait(self, keys: dict[str, Any]) -> Callable[[], None]:
        return lambda: self.cu.cuStreamWaitEvent(self.stream(keys), self.event(keys["event"]), 0)

    def prepare_sync(self, keys: dict[str, Any]) -> Callable[[], None]:
        if keys:
            return lambda: self.cu.cuStreamSynchronize(self.stream(keys))
        return self.cu.cuCtxSynchronize

    def prepare_expect(self, keys: dict[str, Any]) -> Callable[[], None]:
        return lambda: None

    def reset(self) -> None:
        for name, data in self.initial.items():
            spec, address = self.specs[name], self.address[name]
            if "fill" in spec:
                self.cu.cuMemcpy(U64(address), U64(data.ctypes.data), U64(data.nbytes))
            elif spec["memory"] == "gpu0":
                self.cu.cuMemsetD8_v2(U64(address), 0, U64(data.nbytes))
            else:
                c.memset(address, 0, data.nbytes)
        self.cu.cuCtxSynchronize()
        HOST_SCRATCH[::64] += 1  # pushes what was just written out of this core's private caches

    def time_steps(self, flush: Callable[[], None]) -> dict[str, float]:
        """Microseconds between events around each named step, less those between adjacent ones."""
        cu = self.cu
        self.reset()
        # This also keeps the GPU busy until everything is queued.
        for _ in range(2 + len(self.steps) // 4):
            flush()
        for mark in ("idle<", "idle>"):
            cu.cuEventRecord(self.event(mark), None)
        for (_, keys), call in zip(self.steps, self.calls):
            if "name" in keys:
                cu.cuEventRecord(self.event(keys["name"] + "<"), None)
            call()
            if "name" in keys:
                cu.cuEventRecord(self.event(keys["name"] + ">"), None)
        cu.cuCtxSynchronize()
        spans = {n[:-1]: 1e3 * cu.make(c.c_float, cu.cuEventElapsedTime, e,
                                       self.events[n[:-1] + ">"]).value
                 for n, e in self.events.items() if n.endswith("<")}
        idle = spans.pop("idle")
        return {name: span - idle for name, span in spans.items()}

    def time_whole(self, flush: Callable[[], None]) -> dict[str, float]:
        """Microseconds on the host's clock, from the first step until the GPU is idle."""
        self.reset()
        flush()
        self.cu.cuCtxSynchronize()
        start = time.perf_counter()
        for call in self.calls:
            call()
        self.cu.cuCtxSynchronize()
        return {"total": 1e6 * (time.perf_counter() - start)}
