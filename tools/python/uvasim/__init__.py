"""Runs the program `uvasim`, which the environment variable UVASIM names, or else the PATH."""

from ._calls import compare, run, sweep
from ._errors import Error, InputError, RunWarning
from ._result import Result

__version__ = "1.1.0"
__all__ = ["Error", "InputError", "Result", "RunWarning", "compare", "run", "sweep"]
