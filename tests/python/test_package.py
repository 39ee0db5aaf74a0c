"""The Python package, as its users call it. UVASIM names the program."""

import html
import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

if not importlib.util.find_spec("pandas"):
    print("The Python package is not tested, for lack of pandas.")
    sys.exit(77)

import numpy as np  # noqa: E402
import uvasim  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
ADDING = {
    "platform": "classroom",
    "modules": ["vector-add.ptx"],
    "buffers": {name: {"type": "f32", "count": 6} for name in "abc"},
    "steps": [{"launch": {"name": "add \U0001f600", "kernel": "vector_add", "grid": 1, "block": 32,
                          "args": ["a", "b", "c", np.int64(6)]}}],
}
OVERRUN = {"buffers": {"a": {"size": 64}}, "steps": [{"dma": {"read": "a"}}]}


def program(*words):
    return subprocess.check_output([os.environ["UVASIM"], *words], text=True)


class Package(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="my work, é ")
        self.addCleanup(folder.cleanup)
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(folder.name)
        shutil.copy(ROOT / "workloads/vector-add/vector-add.ptx", ".")

    def refusal(self, call, *arguments, **options):
        with self.assertRaises(uvasim.InputError) as caught:
            call(*arguments, **options)
        return caught.exception

    def test_a_run_is_the_commands(self):
        result = uvasim.run("vector-add", platform="classroom", design="zero-copy",
                            set={"params": {"n": 1024}, "gpu0.ats": True})
        whole = json.loads(program("run", "vector-add", "--platform=classroom", "--json=-",
                                   "--design=zero-copy", "--set=params.n=1024",
                                   "--set=gpu0.ats=true"))
        self.assertEqual((result.time_ns, result.stats, result.steps),
                         (whole["time_ns"], whole["stats"], whole["steps"]))
        self.assertIn(html.escape("<!DOCTYPE html>"), result._repr_html_())

    def test_arrays_go_in_and_come_out(self):
        a = np.arange(6, dtype=">f4")
        b = np.arange(12, dtype=np.float32).reshape(4, 3).T[:, ::2]
        result = uvasim.run(ADDING, inputs={"a": a, "b": b}, keep=["c"])
        np.testing.assert_array_equal(result.buffers["c"], a + b.ravel())
        self.assertEqual(result.buffers["c"].dtype, np.float32)
        self.assertIn("add \U0001f600", [step.get("name") for step in result.steps])

    def test_an_array_that_does_not_fit_is_refused(self):
        for array in (np.zeros(5, "f4"), np.zeros(7, "f4"), ["x"] * 6, [[1], [2, 3]], np.zeros(6)):
            error = self.refusal(uvasim.run, ADDING, inputs={"a": array})
            self.assertEqual(error.place, "inputs['a']")
        self.assertIn("f32", str(error))
        self.assertIn("no buffer 'd'", str(self.refusal(uvasim.run, ADDING, keep="d")))

    def test_a_mistake_has_its_place(self):
        wrong = dict(OVERRUN, steps=["sync", {"dma": {"read": "b"}}])
        for call in (uvasim.run, uvasim.compare):
            self.assertEqual(self.refusal(call, wrong).place, "scenario['steps'][1]['dma']['read']")
        error = self.refusal(uvasim.run, "vector-add", design={"set": {"iommu.mood": 1}})
        self.assertEqual(error.place, "design['set']['iommu.mood']")
        Path("my.yaml").write_text("steps:\n  - cpy: {}\n")
        error = self.refusal(uvasim.run, Path("my.yaml"))
        self.assertEqual((error.file, error.line, error.column), ("my.yaml", 2, 5))
        error = self.refusal(uvasim.sweep, "vector-add", vary={"gpu0.link.gen": [3, 9]})
        self.assertIn("gpu0.link.gen", str(error))
        self.assertIsNone(error.file)

    def test_a_fault_is_a_result_and_a_warning(self):
        with self.assertWarnsRegex(uvasim.RunWarning, "fault"):
            result = uvasim.run(OVERRUN, set={"driver.default_memory": "pageable"})
        self.assertEqual(result.status, "fault")

    def test_a_mismatch_has_its_place(self):
        with self.assertWarnsRegex(uvasim.RunWarning, r"^scenario\['steps'\]\[0\]\['expect'\]: "):
            uvasim.run(dict(OVERRUN, steps=[{"expect": {"buffer": "a", "values": [1]}}]))

    def test_a_comparison_has_the_best_design_first(self):
        unmapped = {"name": "unmapped", "set": {"driver.default_memory": "pageable"}}
        table = uvasim.compare(OVERRUN, designs=[unmapped, "managed", "zero-copy"])
        self.assertEqual(list(table["design"]), ["zero-copy", "managed", "unmapped"])
        self.assertEqual(table.loc["zero-copy", "time_ns"],
                         uvasim.run(OVERRUN, design="zero-copy").time_ns)
        self.assertTrue(np.isnan(table.loc["unmapped", "time_ns"]))
        self.assertIn("zero-copy", table.attrs["verdict"])

    def test_a_sweep_has_a_row_for_each_combination(self):
        table = uvasim.sweep(ADDING, vary={"gpu0.link.lanes": np.array([1, 4]),
                                           "gpu0.ats": [False, True]}, minimize="time_ns")
        self.assertEqual(list(table["gpu0.link.lanes"]), [1, 1, 4, 4])
        self.assertEqual(list(table["gpu0.ats"]), [False, True] * 2)
        self.assertEqual(table["time_ns"][2],
                         uvasim.run(ADDING, set={"gpu0.link.lanes": 4, "gpu0.ats": False}).time_ns)
        self.assertEqual(table["time_ns"][table["optimal"]].max(), table["time_ns"].min())

    def test_dicts_in_an_axis_go_by_their_names(self):
        designs = [{"name": "in place", "extends": "zero-copy"}, {"extends": "uva"}, "managed"]
        table = uvasim.sweep(ADDING, vary={"design": designs})
        self.assertEqual(list(table["design"]), ["in place", "number 2", "managed"])

    def test_a_missing_program_is_named(self):
        with mock.patch.dict(os.environ, UVASIM="nowhere"):
            self.assertRaisesRegex(uvasim.Error, "'nowhere'", uvasim.run, "vector-add")

    @unittest.skipUnless(all(map(importlib.util.find_spec, ["pip", "wheel"])), "needs pip")
    def test_pip_installs_it_with_the_programs_version(self):
        shutil.copytree(ROOT / "tools/python", "source")
        subprocess.run([sys.executable, "-m", "pip", "install", "--no-deps", "--no-index",
                        "--no-build-isolation", "-q", "--target", "site", "./source"], check=True)
        version = program("--version").split()[1]
        self.assertTrue(Path(f"site/uvasim-{version}.dist-info").is_dir())
        self.assertTrue(Path("site/uvasim/py.typed").exists())


if __name__ == "__main__":
    unittest.main()
