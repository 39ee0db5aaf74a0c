"""One call of the program."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING, Any, Union

import numpy as np

from ._documents import Document, word_for
from ._errors import Error, InputError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Source = Union[str, "os.PathLike[str]", Mapping[str, Any]]

BAD_INPUT = 2
GIVES_RESULT = (0, 1, 3)


def find_program() -> str:
    beside = Path(__file__).resolve().parent.joinpath("../../../../bin/uvasim")  # in a package
    wanted = os.environ.get("UVASIM") or (str(beside) if beside.is_file() else "uvasim")
    if program := shutil.which(wanted):
        return program
    raise Error(f"cannot run '{wanted}': put the program uvasim on the PATH, or name it in UVASIM")


class Command(ExitStack):
    """Its words, and the temporary files that they name."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.words = [find_program(), name]
        self.folder = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="uvasim-")))
        self.messages = ""
        self.labels: dict[str, str] = {}  # the names of dicts, by their paths
        self._documents: dict[int, Document] = {}
        self._array_places: dict[str, str] = {}

    def name_of(self, source: Source, place: str) -> str:
        """A dict goes by a descriptor, so that its relative paths count from the working folder."""
        if not isinstance(source, Mapping):
            name = word_for(source, place)
            return "./" + name if name.startswith("-") else name
        document = Document.of(source, place)
        file = self.enter_context(tempfile.TemporaryFile(dir=self.folder))
        file.write(document.text.encode())
        file.flush()
        self._documents[file.fileno()] = document
        path = f"/dev/fd/{file.fileno()}"
        self.labels[path] = str(source.get("name", place))
        return path

    def add_sources(self, scenario: Source | None, **options: Source | None) -> None:
        if isinstance(scenario, Mapping):
            scenario = {"name": "scenario", **scenario}
        if scenario is not None:
            self.words.append(self.name_of(scenario, "scenario"))
        for option, source in options.items():
            if source is not None:
                self.words += [f"--{option}", self.name_of(named(source, option), option)]

    def add_options(self, **options: object) -> None:
        """A list repeats its option."""
        for name, given in options.items():
            for value in given if isinstance(given, (list, tuple)) else [given]:
                if value is True:
                    self.words.append(f"--{name}")
                elif value is not None and value is not False:
                    self.words += ["-j" if name == "jobs" else f"--{name}", word_for(value, name)]

    def add_settings(self, settings: Mapping[str, Any] | None, prefix: str = "") -> None:
        for key, value in (settings or {}).items():
            path = prefix + key
            if isinstance(value, Mapping):
                self.add_settings(value, path + ".")
            else:
                self.words += ["--set", f"{path}={word_for(value, f'set[{path!r}]')}"]

    def add_inputs(self, inputs: Mapping[str, ArrayLike] | None) -> None:
        for index, (name, values) in enumerate((inputs or {}).items()):
            place = f"inputs[{name!r}]"
            try:
                array = np.asarray(values)
            except ValueError as error:
                raise InputError(f"{place}: error: {error}", place) from None
            if array.dtype.kind not in "uif":
                raise InputError(f"{place}: error: expected numbers, not {array.dtype}", place)
            file = self.folder / f"input-{index}.npy"
            np.save(file, np.ascontiguousarray(array, array.dtype.newbyteorder("<")))
            self._array_places[str(file)] = place
            self.words += ["--load", f"{name}={file}"]

    def add_report(self, is_wanted: bool) -> None:
        self.add_options(report=self.folder / "report.html" if is_wanted else None)

    def report(self) -> str | None:
        page = self.folder / "report.html"
        return page.read_text(encoding="utf-8") if page.exists() else None

    def call(self) -> Any:
        """The JSON that it gives."""
        outcome = subprocess.run([*self.words, "--json", "-"], pass_fds=tuple(self._documents),
                                 stdin=subprocess.DEVNULL, capture_output=True,
                                 encoding="utf-8", errors="replace")
        if outcome.returncode == BAD_INPUT:
            raise self._input_error(outcome.stderr.rstrip())
        self.messages = self.with_places(outcome.stderr.rstrip())
        if outcome.returncode not in GIVES_RESULT:
            raise Error(self.messages or f"uvasim ended with status {outcome.returncode}")
        if outcome.returncode == 0:
            sys.stderr.write(outcome.stderr)  # what kernels print
        return json.loads(outcome.stdout)

    def with_places(self, text: str) -> str:
        """Names the arguments for which our temporary files stand."""
        def place_of(found: re.Match[str]) -> str:
            document = self._documents.get(int(found[1]))
            line = int(found[2] or 1)
            return document.places[min(line, len(document.places)) - 1] if document else found[0]

        for file, place in self._array_places.items():
            text = text.replace(file, place)
        return re.sub(r"/dev/fd/(\d+)(?::(\d+)(?::\d+)?)?", place_of, text)

    def _input_error(self, printed: str) -> InputError:
        text = self.with_places(printed)
        found = re.search(r"^(.*?)(?::(\d+)(?::(\d+))?)?: error: (.*)", printed, re.MULTILINE)
        if not found:
            return InputError(text)
        source, line, column, message = found.groups()
        array = next((it for file, it in self._array_places.items() if file in printed), None)
        if source.startswith("/dev/fd/") or (source == "--load" and array):
            place = self.with_places(f"{source}:{line or 1}") if source != "--load" else str(array)
            return InputError(f"{place}: error: {self.with_places(message)}", place)
        if source.startswith("--") or source in ("<command line>", "uvasim"):
            return InputError(text, "the arguments")
        place = ":".join(filter(None, (source, line, column)))
        return InputError(text, place, source, int(line) if line else None,
                          int(column) if column else None)


def named(source: Source, name: str) -> Source:
    return {"name": name, **source} if isinstance(source, Mapping) else source
