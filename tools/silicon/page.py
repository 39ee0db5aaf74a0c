"""The tables and the plot of docs/validation.md, and the README's headline."""
from __future__ import annotations

import re
import statistics
from itertools import groupby
from pathlib import Path
from typing import Iterable, Sequence

import plot
from cases import ROOT, Failure, Point, mean_error
from designs import CONSULTED, DESIGNS, is_in_order, is_predicted, rival_pairs

README = ROOT / "README.md"
PAGE = ROOT / "docs" / "validation.md"
FAR_OFF = 40

# A group's name, its part in making the model, and a pattern for its FOLDER/CASE.
GROUPS = [
    ("Held-out workloads under three designs", "predicted", "designs/"),
    ("Held-out kernels in mapped memory", "predicted", f"(?!{CONSULTED})mapped-held-out/"),
    ("Held-out kernels", "predicted", "held-out/"),
    ("Kernels in mapped memory", "consulted", f"mapped/|{CONSULTED}"),
    ("Kernels", "consulted", "(more-)?kernels/"),
    ("Kernels for Hopper", "consulted", "hopper-kernels/"),
    ("Workloads across the link", "consulted", "link/(design|duplex|pipeline)"),
    ("Copies and mapped memory", "fitted", "link/(pinned|pageable|mapped)"),
    ("Published measurements", "fitted", "published/"),
    ("Microbenchmarks", "fitted", "micro/"),
    ("Microbenchmarks of Hopper's engines", "fitted", "hopper/"),
]


def grouped(points: Sequence[Point]) -> list[tuple[str, str, list[Point]]]:
    groups = [(name, role, [p for p in points if re.match(pattern, p.path)])
              for name, role, pattern in GROUPS]
    return [group for group in groups if group[2]]


def table(heads: Sequence[str], text_columns: int, rows: Iterable[Sequence[object]]) -> str:
    rule = "|" + "---|" * text_columns + "--:|" * (len(heads) - text_columns)
    head, *body = ("| " + " | ".join(map(str, row)) + " |" for row in [heads, *rows])
    return "\n".join([head, rule, *body])


def statistics_of(points: Sequence[Point]) -> list[str]:
    sizes = [abs(point.error) for point in points]
    return [str(len(points)), f"{mean_error(points):.1f}%", f"{statistics.median(sizes):.1f}%",
            f"{max((point.error for point in points), key=abs):+.0f}%"]


def details(name: str, points: Sequence[Point]) -> str:
    if points[0].folder in ("micro", "hopper"):
        body = table(["case", "points", "mean", "median", "worst"], 1,
                     ([case, *statistics_of(list(each))]
                      for case, each in groupby(points, lambda point: point.case)))
    else:
        body = table(["case", "point", "measured, µs", "simulated, µs", "error"], 2,
                     ([p.case, p.name, f"{p.measured:.1f}", f"{p.simulated:.1f}",
                       f"{p.error:+.1f}%"] for p in points))
    return f"<details><summary>{name}</summary>\n\n{body}\n\n</details>"


def design_rows(points: Sequence[Point]) -> list[list[str]]:
    """Its names and evidence, and then its error and order among the fitted and the predicted."""
    def figures(own: Sequence[Point]) -> list[str]:
        pairs = [pair for pair in rival_pairs(points) if any(point in own for point in pair)]
        return [f"{mean_error(own):.0f}% over {len(own)}" if own else "-",
                f"{sum(map(is_in_order, pairs))} of {len(pairs)}" if pairs else "-"]

    rows = []
    for design in DESIGNS:
        own = design.points_of(points)
        rows.append([", ".join(f"`{name}`" for name in design.names), design.evidence,
                     *figures([point for point in own if not is_predicted(point)]),
                     *figures([point for point in own if is_predicted(point)])])
    return rows


def fill(text: str, marker: str, contents: str) -> str:
    before, begin, rest = text.partition(f"<!-- {marker} -->\n")
    _, end, after = rest.partition(f"<!-- end of {marker} -->")
    if not end:
        raise Failure(f"the marks around the {marker} are missing")
    return f"{before}{begin}{contents}\n{end}{after}"


def unexplained(points: Iterable[Point]) -> list[Point]:
    """The points that are far off, and whose case the page's own text does not name."""
    text = PAGE.read_text()
    return [p for p in points if abs(p.error) > FAR_OFF and f"`{p.case}`" not in text]


def files_for(points: Sequence[Point]) -> dict[Path, str]:
    """What the pages and the plot should hold."""
    groups = grouped(points)
    heads = ["fitted: error", "in order", "predicted: error", "in order"]
    rows = design_rows(points)
    text = fill(PAGE.read_text(), "designs", table(["design", "evidence", *heads], 2, rows))
    text = fill(text, "summary",
                table(["cases", "were", "points", "mean error", "median", "worst"], 2,
                      ([name, role, *statistics_of(each)] for name, role, each in groups)))
    return {
        PAGE: fill(text, "tables", "\n".join(details(name, each) for name, _, each in groups)),
        README: fill(README.read_text(), "designs",
                     table(["design", *heads], 1, ([row[0], *row[2:]] for row in rows))),
        PAGE.with_suffix(".svg"): plot.draw(
            [(name, f"{role}; mean error {mean_error(each):.1f}%", each)
             for name, role, each in groups])}
