#!/usr/bin/env python3
"""Measures the CPU time and memory of runs with many steps of each kind, and with many GPUs.
Options behind `--` go to uvasim."""
from __future__ import annotations

import argparse
import itertools
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
Scenario = dict[str, object]
Steps = list[object]
TOPOLOGIES = "switch", "tree", "nvlink"


def words(memory: str = "") -> dict[str, object]:
    return {"type": "u32", "count": 32, "fill": 0} | ({"memory": memory} if memory else {})


def bump(buffer: str, **keys: str) -> object:
    return {"launch": {"kernel": "bump", "grid": 1, "block": 32, "args": [buffer, 4]} | keys}


def scenario(steps: Steps, **others: object) -> Scenario:
    buffers = {"a": words("gpu0"), "pinned": words("pinned"), "pageable": words("pageable"),
               "managed": words("managed"), "mirrored": words("mirrored")}
    return {"buffers": buffers, "steps": steps} | others


def repeated(*steps: object) -> Callable[[int], Scenario]:
    return lambda count: scenario([{"repeat": {"times": count // len(steps), "steps": steps}}])


def written(steps_for: Callable[[int], Steps]) -> Callable[[int], Scenario]:
    def make(count: int) -> Scenario:
        steps = itertools.chain.from_iterable(map(steps_for, itertools.count()))
        return scenario(list(itertools.islice(steps, count)))
    return make


def allocation(name: str, memory: str) -> object:
    return {"alloc": {"buffer": name, "size": 4096, "memory": memory, "fill": 1}}


def many_buffers(count: int) -> Scenario:
    names = [f"b{each}" for each in range(count // 10)]
    return scenario([bump(name) for name in names * 10], buffers=dict.fromkeys(names, words()))


def many_threads(count: int) -> Scenario:
    def steps(thread: int) -> Steps:
        body = [bump(f"b{thread}", stream=f"s{thread}"), {"host": {"read": f"b{thread}"}}]
        return [{"repeat": {"times": count // 512, "steps": body}}]
    return {"buffers": {f"b{each}": words("pinned") for each in range(256)},
            "threads": [{"steps": steps(each)} for each in range(256)]}


STEP_CASES: dict[str, Callable[[int], Scenario]] = {
    "launch": repeated(bump("a")),
    "copy": repeated({"copy": {"from": "pinned", "to": "a"}}),
    "staged-copy": repeated({"copy": {"from": "pageable", "to": "a"}}),
    "memset": repeated({"memset": {"buffer": "a", "value": 1}}),
    "dma": repeated({"dma": {"device": "gpu0", "read": "pinned", "size": 64, "count": 1}}),
    "mirrored": repeated(bump("mirrored"), {"host": {"write": "mirrored", "value": 0}}),
    "managed": repeated(bump("managed"), {"host": {"write": "managed", "value": 0}}),
    "prefetch": repeated(*({"prefetch": {"buffer": "managed", "to": to}}
                           for to in ("gpu0", "cpu"))),
    **{f"alloc-{memory}": repeated(allocation("b", memory), {"free": {"buffer": "b"}})
       for memory in ("gpu0", "pinned", "pageable", "managed")},
    "register": repeated({"register": {"buffer": "pageable"}},
                         {"unregister": {"buffer": "pageable"}}),
    "event": repeated({"record": {"event": "e", "stream": "one"}},
                      {"wait": {"event": "e", "stream": "two"}}),
    "flag": repeated({"signal": {"at": "pinned", "value": 1, "device": "gpu0"}},
                     {"poll": {"at": "pinned", "value": 1}}),
    "expect": repeated({"memset": {"buffer": "a", "value": 0}},
                       {"expect": {"buffer": "a", "values": [0]}}),
    "fault": repeated({"host": {"read": "a", "fault": "host_segfault"}}),
    "reset": repeated({"delay": {"time": "1 us"}}, "reset_stats"),
    "written": written(lambda each: [bump("a", name=f"step{each}")]),
    "streams": written(lambda each: [bump("a", stream=f"s{each}")]),
    "streams-sync": written(lambda each: [bump("a", stream=f"s{each}"), "sync"]),
    "streams-host": written(lambda each: [bump("pinned", stream=f"s{each}"),
                                          {"host": {"read": "pinned"}}]),
    "streams-expect": written(lambda each: [
        {"memset": {"buffer": "a", "value": 0, "stream": f"s{each}"}},
        {"expect": {"buffer": "a", "values": [0]}}]),
    "events": written(lambda each: [{"record": {"event": f"e{each}", "stream": "one"}},
                                    {"wait": {"event": f"e{each}", "stream": "two"}}]),
    "allocs": written(lambda each: [
        allocation(f"b{each}", "pinned"), allocation(f"c{each}", "gpu0"),
        {"copy": {"from": f"b{each}", "to": f"c{each}"}}, {"free": {"buffer": f"b{each}"}}]),
    "buffers": many_buffers,
    "threads": many_threads,
}


def platform(gpus: int, topology: str) -> object:
    """The GPUs are under one switch, or in fours under switches that are in fours under others."""
    nodes: dict[str, object] = {}

    def switch(name: str, parent: str) -> str:
        nodes[name] = {"type": "switch", "parent": parent, "link": {"gen": 5}}
        return name
    for gpu in range(gpus):
        parent = (switch("switch0", "root") if topology == "switch" else
                  switch(f"leaf{gpu // 4}", switch(f"switch{gpu // 16}", "root")))
        nodes[f"gpu{gpu}"] = {"type": "gpu", "part": "h100", "parent": parent}
    fabric = {"between": [f"gpu{each}" for each in range(gpus)], "bandwidth": "450 GB/s",
              "latency": "700 ns"}
    links = {"links": {"nvlink0": fabric}} if topology == "nvlink" else {}
    return {"extends": "h100-pcie5", "nodes": nodes} | links


def kernel_on_each(gpus: int) -> Scenario:
    """Every SM of every GPU gets a block."""
    steps: Steps = [{"launch": {"kernel": "bump", "grid": 132, "block": 256, "device": f"gpu{gpu}",
                                "args": [f"b{gpu}", 4]}} for gpu in range(gpus)]
    steps += [{"expect": {"buffer": f"b{gpu}", "values": [gpu + 1]}} for gpu in range(gpus)]
    return {"buffers": {f"b{gpu}": {"type": "u32", "count": 132 * 256, "fill": gpu}
                        for gpu in range(gpus)}, "steps": steps}


def all_to_all(gpus: int) -> Scenario:
    pairs = list(itertools.permutations(range(gpus), 2))
    steps: Steps = [{"peer": {"device": f"gpu{one}", "to": f"gpu{other}"}} for one, other in pairs]
    steps += [{"copy": {"from": f"out{one}", "to": f"in{other} + {one << 16}", "stream": f"s{one}",
                        "kind": "device_to_device"}} for one, other in pairs]
    return {"buffers": {f"{name}{gpu}": {"size": size, "memory": f"gpu{gpu}", "fill": fill}
                        for name, size, fill in (("out", 1 << 16, 1), ("in", gpus << 16, 0))
                        for gpu in range(gpus)}, "steps": steps}


def launches_in_turn(gpus: int) -> Scenario:
    """The work is the same for any number of GPUs."""
    body = [bump(f"b{gpu}", device=f"gpu{gpu}") for gpu in range(gpus)] + ["sync"]
    return {"buffers": {f"b{gpu}": words() for gpu in range(gpus)},
            "steps": [{"repeat": {"times": 32768 // gpus, "steps": body}}]}


GPU_CASES: dict[str, Callable[[int], Scenario]] = {
    "idle": lambda gpus: scenario([bump("a")]), "kernels": kernel_on_each,
    "all-to-all": all_to_all, "in-turn": launches_in_turn}


def measure(args: argparse.Namespace, label: str, runs: Iterable[Scenario]) -> None:
    print(f"{label:20}", end="", flush=True)
    for content in runs:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(args.keep or folder) / f"{label.replace(' ', '-')}.yaml"
            path.write_text(json.dumps({"modules": [str(ROOT / "tests/models/kernels.ptx")]}
                                       | content))
            # A fresh process starts with its parent's peak memory, and so this one may not read it.
            command = ["time", "--format=%U %S %M", "--output=cost", args.uvasim.resolve(),
                       args.command, path, *args.options]
            status = subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL).returncode
            user, system, kib = map(float, (Path(folder) / "cost").read_text().split()[-3:])
        print(f" {user + system:7.2f} s {kib / 1024:5.0f} MiB",
              end=f" (status {status})" if status else "", flush=True)
    print()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", choices=[*STEP_CASES, *GPU_CASES], metavar="CASE",
                        default=[*STEP_CASES, *GPU_CASES])
    parser.add_argument("--steps", nargs="+", type=int, default=[10 ** 4, 10 ** 5, 10 ** 6])
    parser.add_argument("--gpus", nargs="+", type=int, default=[8, 16, 32, 64])
    parser.add_argument("--topologies", nargs="+", choices=TOPOLOGIES, default=TOPOLOGIES)
    parser.add_argument("--command", choices=["run", "check", "compare"], default="run")
    parser.add_argument("--keep", type=os.path.abspath, help="a folder for the scenarios")
    parser.add_argument("--uvasim", type=Path, default=ROOT / "build" / "uvasim")
    parser.add_argument("options", nargs="*")
    args = parser.parse_args()
    for name in args.only:
        if name in STEP_CASES:
            measure(args, name, map(STEP_CASES[name], args.steps))
            continue
        for topology in args.topologies:
            measure(args, f"{name} {topology}",
                    (GPU_CASES[name](gpus) | {"platform": platform(gpus, topology)}
                     for gpus in args.gpus))


if __name__ == "__main__":
    sys.exit(main())
