"""What each release wrote must still open, and what it offered must still be there.

Nothing here looks at a simulated time, so a model may be corrected.
"""

import csv
import importlib.util
import json
import shutil
import unittest
from collections import Counter
from pathlib import Path

from release import REPLAY, SWEEP, Release, keys_of

RELEASES = sorted(Path(__file__).resolve().parent.glob("[0-9]*"))


def work_of(result):
    """What a run did, whenever it did it."""
    steps = [(it.get("name"), it["op"], it["bytes"]) for it in result["steps"] if "name" in it]
    return {"status": result["status"],
            "named steps": Counter(steps),
            "expectations": result["expectations_held"],
            "faults": sorted((it["step"], it["kind"]) for it in result["expected_faults"]),
            "buffers": {name: it["bytes"] for name, it in result["buffers"].items()},
            "counts": {name: count for name, count in result["stats"].items()
                       if name in ("gpu0.thread_instructions", "trace.records", "trace.copies",
                                   "trace.copy_bytes", "trace.kernels")}}


class Kept:
    """The tests of one release, on a copy of its folder."""

    release: Path

    def setUp(self):
        super().setUp()
        shutil.copytree(self.release, self.folder, dirs_exist_ok=True)

    def load(self, name):
        return json.loads(self.read(name))

    def rows(self, name="sweep/results.csv"):
        return list(csv.DictReader(self.read(name).splitlines()))

    def assert_covers(self, new, old):
        self.assertEqual(work_of(new), work_of(old))
        self.assertLessEqual(set(keys_of(old)) - {"point"}, set(keys_of(new)))
        for key in ("stats", "config", "links", "host"):
            self.assertEqual(old[key].keys() - new[key].keys(), set())

    def assert_opens_whole(self, name, result):
        """Against an empty result, all that it holds is a difference."""
        self.write("empty.json", '{"version": 1, "status": "error"}')
        difference = self.json_of("diff", name, "empty.json")
        read = {key: {name: change["a"] for name, change in changes.items()}
                for key, changes in difference.items() if key != "version"}
        self.assertEqual(read["stats"], result["stats"])
        self.assertLessEqual(result["config"].items(), read["settings"].items())
        self.assertEqual(read["outcome"]["time_ns"], result["time_ns"])
        self.assertAlmostEqual(sum(read["steps_ns"].values()),
                               sum(step["duration_ns"] for step in result["steps"]), delta=1)

    def test_everything_is_still_offered(self):
        self.assertEqual(set(self.read("offered.txt").splitlines()) - self.offers(), set())

    def test_the_scenario_does_the_same_work(self):
        self.assert_covers(self.json_of("run", "scenario.yaml"), self.load("result.json"))

    def test_the_result_opens(self):
        self.assert_opens_whole("result.json", self.load("result.json"))

    def test_the_comparison_opens_and_repeats(self):
        new = self.json_of("compare", "scenario.yaml", "--designs", "design.yaml,uva-pinned")
        for design, result in self.load("comparison.json")["designs"].items():
            self.assert_opens_whole(f"comparison.json:{design}", result)
            self.assert_covers(new["designs"][design], result)

    def test_the_recording_replays(self):
        self.assert_covers(self.json_of(*REPLAY), self.load("replayed.json"))

    def test_the_points_open_and_run_again_from_their_copies(self):
        for name in ("scenario.yaml", "platform.yaml", "design.yaml", "part.yaml", "kernels.ptx"):
            (self.folder / name).unlink()
        for row in self.rows():
            point = "sweep/" + row["result"]
            self.assert_opens_whole(point, self.load(point))
            self.assert_covers(self.json_of("rerun", point), self.load(point))

    def test_the_sweep_resumes_and_loses_nothing(self):
        # As if by another build, which this is unless it made the release.
        self.write("scenario.yaml", self.read("scenario.yaml") + "\n")
        self.assertIn("earlier/results-1.csv", self.output_of(*SWEEP))
        for old in (self.release / "sweep").rglob("*"):
            name = str(old.relative_to(self.release)).replace("results", "earlier/results-1")
            if old.is_file():
                self.assertEqual((self.folder / name).read_bytes(), old.read_bytes())
        old_rows, new_rows = self.rows("sweep/earlier/results-1.csv"), self.rows()
        self.assertEqual([row["status"] for row in new_rows], [row["status"] for row in old_rows])
        self.assertEqual(old_rows[0].keys() - new_rows[0].keys(), set())

    def test_a_later_version_of_each_format_is_refused(self):
        point = "sweep/" + self.rows()[0]["result"]
        inputs = "sweep/inputs/" + self.load(point)["point"]["inputs"]
        check = ["check", "scenario.yaml"]
        for name, words in {
            "scenario.yaml": check, "platform.yaml": check, "design.yaml": check,
            "part.yaml": check, "plan.yaml": SWEEP, "sweep/.uvasim-sweep.json": SWEEP,
            "result.json": ["diff", "result.json", "result.json"], "recorded.csv": REPLAY,
            "comparison.json": ["diff", "comparison.json:uva-pinned", "result.json"],
            point: ["rerun", point], inputs: ["rerun", point],
        }.items():
            text = later = self.read(name)
            for mark in ("version: ", '"version": ', "# uvasim trace "):
                later = later.replace(mark + "1", mark + "99")
            self.write(name, later.replace("duration_ns", "length"))
            with self.subTest(name):
                self.assertRegex(self.refusal_of(*words), "only version 1 .*is known")
            self.write(name, text)

    @unittest.skipUnless(importlib.util.find_spec("yaml"), "needs PyYAML")
    def test_this_releases_scenario_has_every_key(self):
        import yaml

        if self.release != RELEASES[-1]:
            self.skipTest(f"{RELEASES[-1].name} has this test")
        self.assertTrue(self.output_of("--version").startswith(f"uvasim {self.release.name}."),
                        "a new version needs a folder of its own here")
        schema = json.loads(self.output_of("schema"))
        scenario = yaml.safe_load(self.read("scenario.yaml"))
        self.assertEqual(schema["properties"].keys() - scenario.keys(), {"steps"})

        changelog = (Path(__file__).resolve().parents[2] / "docs/changelog.md").read_text()
        unreleased = changelog.partition("## Next release")[2].partition("\n## ")[0]
        used = {}
        steps = [step for thread in scenario["threads"] for step in thread["steps"]]
        for step in steps:
            for name, keys in ({step: {}} if isinstance(step, str) else step).items():
                keys = keys or {}
                used.setdefault(name, {"name", "fault"}).update(keys)
                steps += keys.get("steps", [])
        for name, step in schema["definitions"]["step"]["anyOf"][0]["properties"].items():
            if f"step `{name}`" not in unreleased:
                self.assertEqual(step["properties"].keys() - used[name], set(), name)

        fills = [it.get("fill") for it in scenario["buffers"].values()]
        for fill in schema["definitions"]["fill"]["anyOf"]:
            if "properties" in fill:
                self.assertIn(fill["properties"].keys(),
                              [it.keys() for it in fills if isinstance(it, dict)])


def load_tests(loader, tests, pattern):
    assert RELEASES
    for release in RELEASES:
        case = type(f"Release {release.name}", (Kept, Release), {"release": release})
        tests.addTests(loader.loadTestsFromTestCase(case))
    return tests


if __name__ == "__main__":
    unittest.main()
