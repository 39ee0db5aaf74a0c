from __future__ import annotations

import html
from dataclasses import dataclass
from typing import Any

from numpy.typing import NDArray


@dataclass(frozen=True, eq=False, repr=False)
class Result:
    """One run. `json` is all that `uvasim run --json` gives, and `report` the text of its page."""

    json: dict[str, Any]
    buffers: dict[str, NDArray[Any]]
    report: str | None

    @property
    def status(self) -> str:
        """One of "ok", "mismatch" and "fault"."""
        return str(self.json["status"])

    @property
    def time_ns(self) -> float:
        return float(self.json["time_ns"])

    @property
    def stats(self) -> dict[str, float]:
        return dict(self.json["stats"])

    @property
    def steps(self) -> list[dict[str, Any]]:
        return list(self.json["steps"])

    def __repr__(self) -> str:
        return f"<uvasim.Result of {self.json['name']!r}: {self.status}, {self.time_ns:g} ns>"

    def _repr_html_(self) -> str | None:
        if self.report is None:
            return None
        return ('<iframe sandbox="allow-scripts allow-downloads" title="uvasim\'s report" '
                'style="width: 100%; height: 720px; border: 0" '
                f'srcdoc="{html.escape(self.report)}"></iframe>')
