"""Dicts as the files that the program reads."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from ._errors import InputError


@dataclass
class Document:
    """YAML in JSON's form, with a line for each value, and the place that each line came from."""

    text: str
    places: list[str]

    @staticmethod
    def of(value: Mapping[str, Any], name: str) -> Document:
        texts, places = zip(*_lines(value, name, "", ""))
        return Document("\n".join(texts) + "\n", list(places))


def word_for(value: object, place: str) -> str:
    """As a setting's value is written."""
    if isinstance(value, (bool, np.bool_)):
        return str(value).lower()
    if isinstance(value, (float, np.floating)):
        return {"inf": ".inf", "-inf": "-.inf", "nan": ".nan"}.get(str(value), str(float(value)))
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, (str, int, np.integer)):
        return str(value)
    raise InputError(f"{place}: error: expected a number or a string, not {value!r}", place)


def _lines(value: object, place: str, key: str, end: str) -> Iterator[tuple[str, str]]:
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, Mapping):
        yield key + "{", place
        for name, item in value.items():
            yield from _lines(item, f"{place}[{name!r}]", _quoted(str(name)) + ": ", ",")
        yield "}" + end, place
    elif isinstance(value, (list, tuple, range)):
        yield key + "[", place
        for index, item in enumerate(value):
            yield from _lines(item, f"{place}[{index}]", "", ",")
        yield "]" + end, place
    else:
        word = "null" if value is None else word_for(value, place)
        is_text = isinstance(value, (str, os.PathLike))
        yield key + (_quoted(word) if is_text else word) + end, place


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
