"""Checks every include between the project's folders: tools/lint runs it from the root."""

import graphlib
import re
import sys
from pathlib import Path

HARDWARE = "models/hardware/"

# What each room may include, beside itself and whatever those rooms may.
ARROWS: dict[str, list[str]] = {
    "sim/base": [],
    "sim/host": ["sim/base"],
    "sim/ptx/simt": ["sim/base"],
    "sim/ptx": ["sim/ptx/simt", "sim/host"],
    "sim/transport": ["sim/ptx/simt"],
    "sim/formats/cuda": ["sim/host"],
    "sim/formats/trace": ["sim/host", "sim/ptx/simt"],
    "sim/formats/scenario": ["sim/formats/cuda", "sim/formats/trace", "sim/ptx"],
    HARDWARE + "common": ["sim/transport", "sim/host"],
    HARDWARE + "memory": [HARDWARE + "common"],
    HARDWARE + "pcie": [HARDWARE + "common"],
    HARDWARE + "translation": [HARDWARE + "memory"],
    HARDWARE + "iommu": [HARDWARE + "translation"],
    HARDWARE + "cpu": [HARDWARE + "translation", HARDWARE + "pcie"],
    HARDWARE + "device": [HARDWARE + "translation", HARDWARE + "pcie"],
    HARDWARE + "gpu": [HARDWARE + "device", "sim/ptx"],
    HARDWARE + "*": [HARDWARE + "device"],
    "models/driver": [HARDWARE + kind for kind in ("cpu", "iommu", "gpu", "fpga", "expander")],
    "models/frontends/trace": ["models/driver", "sim/formats/scenario"],
    "models/frontends/scenario": ["models/frontends/trace"],
    "models/frontends/cuda": ["models/driver", "sim/formats/scenario"],
    "models/machine": ["models/frontends/scenario", "models/frontends/cuda", HARDWARE + "external"],
    "tools/analysis/report": ["sim/host", "sim/ptx/simt"],
    "tools/analysis/sweep": ["tools/analysis/report", "sim/formats/scenario"],
    "tools/analysis/*": ["tools/analysis/report", "models/machine"],
    "tools/teaching/litmus": ["tools/analysis/report"],
    "tools/teaching/exercises": ["tools/analysis/report", HARDWARE + "translation"],
    "tools/library": ["tools/analysis/report", "models/machine"],
    "tools/cudart": ["sim/formats/cuda"],
}
ON_TOP = ("tools/uvasim", "tools/fuzz")  # these may include any room

# A front end knows the driver by HostThread and what that leads to.
DRIVER_INSIDE = ("models/driver/driver.hpp", "models/driver/terms/hardware.hpp")


def room_of(path: str) -> str:
    for folder in Path(path, "any").parents:
        if str(folder) in ARROWS or str(folder) in ON_TOP or f"{folder.parent}/*" in ARROWS:
            return str(folder)
    return path


def reached_from(room: str) -> set[str]:
    arrows = ARROWS.get(room, ARROWS.get(f"{Path(room).parent}/*", []))
    return {room}.union(*map(reached_from, arrows))


def objection(source: str, header: str) -> str | None:
    room = room_of(source)
    if re.match(r"systemc|tlm", header):
        knows_systemc = "sim/transport" in reached_from(room) or room in ON_TOP
        return None if knows_systemc else f"{room} knows no SystemC"
    if header.startswith("../"):
        return "includes start at the project's root"
    if room.startswith("models/frontends") and header in DRIVER_INSIDE:
        return "a front end knows the driver by HostThread"
    if not re.match(r"(sim|models|tools|tests)/", header):
        return None
    if room in ON_TOP and not header.startswith("tests/"):
        return None
    return None if room_of(header) in reached_from(room) else f"{room} may not include that"


def main() -> int:
    errors = []
    folders: graphlib.TopologicalSorter[Path] = graphlib.TopologicalSorter()
    for top in ("sim", "models", "tools"):
        for source in sorted(Path(top).rglob("*.[ch]pp")):
            for header in re.findall(r'^#include [<"](.*)[>"]', source.read_text(), re.MULTILINE):
                if why := objection(str(source), header):
                    errors.append(f"{source}: {header}: {why}")
                if Path(header).is_file() and Path(header).parent != source.parent:
                    folders.add(source.parent, Path(header).parent)
    try:
        folders.prepare()
    except graphlib.CycleError as cycle:
        errors.append("these folders include each other: " + ", ".join(map(str, cycle.args[1])))
    for error in errors:
        print("error:", error, file=sys.stderr)
    return 1 if errors else 0


if __name__ == "__main__":
    sys.exit(main())
