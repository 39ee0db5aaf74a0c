from __future__ import annotations


class Error(Exception):
    """The program is missing, or this computer could not finish the simulation."""


class InputError(Error, ValueError):
    """A mistake in what uvasim was given.

    In a file it is at `file`, `line` and `column`. In an argument, `file` is None. Either way
    `place` says where, as in "my.yaml:3:7" or "scenario['steps'][0]['copy']".
    """

    def __init__(self, message: str, place: str = "", file: str | None = None,
                 line: int | None = None, column: int | None = None) -> None:
        super().__init__(message)
        self.place = place
        self.file = file
        self.line = line
        self.column = column


class RunWarning(UserWarning):
    """The simulated machine faulted, or an expectation did not hold."""
