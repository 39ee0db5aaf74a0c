"""Runs the shipped notebook. UVASIM names the program, and PYTHONPATH the package."""

import importlib.util
import sys
import unittest
from pathlib import Path

if not all(map(importlib.util.find_spec, ["optuna", "nbclient", "ipykernel", "pandas"])):
    print("The notebook is not run, for lack of Optuna, nbclient, ipykernel or pandas.")
    sys.exit(77)

import nbclient  # noqa: E402
import nbformat  # noqa: E402

NOTEBOOK = Path(__file__).resolve().parents[2] / "docs/examples/design-search/search.ipynb"


class Notebook(unittest.TestCase):
    def test_the_search_finds_a_cheap_design_that_is_nearly_as_fast(self):
        notebook = nbformat.read(NOTEBOOK, as_version=4)
        figures = "print(result.time_ns / best_ns, study.best_value)"
        notebook.cells.append(nbformat.v4.new_code_cell(figures))
        nbclient.execute(notebook)
        self.assertIn("<iframe", notebook.cells[-2].outputs[0].data["text/html"])
        slowdown, cost = map(float, notebook.cells[-1].outputs[0].text.split())
        self.assertLess(slowdown, 1.07)
        self.assertLess(cost, 500)


if __name__ == "__main__":
    unittest.main()
