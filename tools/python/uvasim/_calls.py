from __future__ import annotations

import os
import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from ._command import Command, Source, named
from ._documents import word_for
from ._errors import InputError, RunWarning
from ._result import Result

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


def run(scenario: Source, *, platform: Source | None = None, design: Source | None = None,
        set: Mapping[str, Any] | None = None, inputs: Mapping[str, ArrayLike] | None = None,
        keep: str | Iterable[str] = (), functional: bool = False, lifetime: str | None = None,
        threads: int | None = None, report: bool = True) -> Result:
    """Simulates a scenario: a shipped workload's name, a file, or a dict.

    `inputs` fill declared buffers, and those named in `keep` come back as flat arrays. A fault or a
    mismatch is a result, and a RunWarning. Without its `report`, a run is a little faster.
    """
    with Command("run") as command:
        command.add_sources(scenario, platform=platform, design=design)
        command.add_settings(set)
        command.add_inputs(inputs)
        command.add_options(functional=functional, lifetime=lifetime, threads=threads)
        command.add_report(report)
        kept = {name: command.folder / f"kept-{index}.npy"
                for index, name in enumerate(_listed(keep))}
        command.add_options(save=[f"{name}={file}" for name, file in kept.items()])
        whole = command.call()
        buffers = {name: np.load(file) for name, file in kept.items() if file.exists()}
        page = command.report()
    if whole["status"] != "ok":
        warnings.warn(command.messages, RunWarning, stacklevel=2)
    return Result(whole, buffers, page)


def compare(scenario: Source, *, designs: str | Iterable[Source] | None = None,
            platform: Source | None = None, set: Mapping[str, Any] | None = None,
            inputs: Mapping[str, ArrayLike] | None = None, metric: str | None = None,
            lifetime: str | None = None, jobs: int | None = None) -> pd.DataFrame:
    """A row for each design, by its name: those that can be ranked first, and the best at the top.

    The times of one that did not end ok are NaN. `attrs` has the `verdict` and the `metric`.
    """
    with Command("compare") as command:
        command.add_sources(scenario, platform=platform)
        command.add_settings(set)
        command.add_inputs(inputs)
        if designs is not None:
            command.add_options(designs=_names(command, _listed(designs), "designs"))
        command.add_options(metric=metric, lifetime=lifetime, jobs=jobs)
        whole = command.call()
    ranks = {name: place + 1 for place, name in enumerate(whole["ranking"])}
    rows = {}
    for name in {**ranks, **whole["designs"]}:
        result = whole["designs"][name]
        is_ok = result["status"] == "ok"
        times = {key: result.get(key) if is_ok else None for key in ("time_ns", "one_shot_ns")}
        rows[name] = {"design": name, "status": result["status"], "rank": ranks.get(name), **times,
                      **result.get("stats", {})}
    table = pd.DataFrame.from_dict(rows, orient="index")
    table = table.astype({"time_ns": float, "one_shot_ns": float})
    table.attrs.update(verdict="\n\n".join(whole["verdict"]), metric=whole["metric"])
    return table


def sweep(scenario: Source | None = None, *, vary: Mapping[str, str | Iterable[Any]],
          platform: Source | None = None, design: Source | None = None,
          set: Mapping[str, Any] | None = None, minimize: str | Iterable[str] = (),
          require: str | Iterable[str] = (), functional: bool = False, lifetime: str | None = None,
          jobs: int | None = None, out: str | os.PathLike[str] | None = None) -> pd.DataFrame:
    """A row for each combination, with the columns of results.csv.

    An axis is a list, or text such as "4K..1M:x4". The `time_ns` of a point that did not end ok is
    NaN. A folder `out` keeps the points, so that a later call runs only those that are new.
    """
    with Command("sweep") as command:
        command.add_sources(scenario, platform=platform, design=design)
        command.add_settings(set)
        for path, values in vary.items():
            axis = values if isinstance(values, str) else _names(command, values, f"vary[{path!r}]")
            command.add_options(vary=f"{path}={axis}")
        command.add_options(minimize=_listed(minimize), require=_listed(require), jobs=jobs,
                            functional=functional, lifetime=lifetime,
                            out=command.folder / "sweep" if out is None else out)
        table = pd.DataFrame(command.call()["points"])
    for path in vary:
        table[path] = table[path].replace(command.labels)
        if table[path].isin(["true", "false"]).all():
            table[path] = table[path] == "true"
    table["time_ns"] = table["time_ns"].astype(float).where(table["status"] == "ok")
    return table.drop(columns="result") if out is None else table


def _listed(given: str | Iterable[Any]) -> list[Any]:
    return [given] if isinstance(given, str) else list(given)


def _names(command: Command, values: Iterable[Any], place: str) -> str:
    if not isinstance(values, Iterable):
        raise InputError(f"{place}: error: expected a list, not {values!r}", place)
    return ",".join(
        command.name_of(named(value, f"number {index + 1}"), f"{place}[{index}]")
        if isinstance(value, Mapping) else word_for(value, f"{place}[{index}]")
        for index, value in enumerate(values))
