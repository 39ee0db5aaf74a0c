"""Drives each kind of report in Chromium. UVASIM and WRITE_SAMPLE_PAGE name the programs."""

import importlib.util
import json
import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

MISSING = [name for name in ("chromium", "chromedriver") if not shutil.which(name)]
MISSING += [name for name in ["selenium"] if not importlib.util.find_spec(name)]
if MISSING:
    print(f"The pages are not tested, for lack of {' and '.join(MISSING)}.")
    sys.exit(77)

from browser import Browser  # noqa: E402
from selenium.webdriver import Keys  # noqa: E402

MARKUP = "</script><!--<img src=x onerror=alert(1)>&amp;]]>\"'"
SMALL = ["--set", "params.n=16384"]


class Pages(unittest.TestCase):
    folder: Path
    browser: Browser

    @classmethod
    def setUpClass(cls) -> None:
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.browser = Browser(cls.folder)
        cls.addClassCleanup(cls.browser.driver.quit)

    def tearDown(self) -> None:
        self.browser.resize(380)
        self.assertFalse(self.browser.overflows())
        self.assertEqual(self.browser.problems(), [])

    def open_report(self, *words: str, status: int = 0) -> None:
        self.assertEqual(self.browser.problems(), [])
        page = self.folder / "report.html"
        command = [os.path.abspath(os.environ["UVASIM"]), *words, "--report", str(page)]
        outcome = subprocess.run(command, cwd=self.folder, capture_output=True, text=True)
        self.assertEqual(outcome.returncode, status, outcome.stderr)
        self.browser.open(page)

    def scenario(self, **keys: object) -> str:
        (self.folder / "case.yaml").write_text(json.dumps(keys))
        return "case.yaml"

    def assert_saved_as_text(self, figure: str, text: str) -> None:
        svg = self.browser.save_svg(figure)
        self.assertEqual(svg.tag, "{http://www.w3.org/2000/svg}svg")
        self.assertIn(text, "".join(svg.itertext()))
        shapes = {"svg", "g", "text", "title", "rect", "path", "line", "polygon", "circle"}
        self.assertLessEqual({each.tag.split("}")[1] for each in svg.iter()}, shapes)

    def test_a_page_that_errs_or_fetches_is_noticed(self) -> None:
        page = self.folder / "bad.html"
        page.write_text("<img src='absent.png'><script>missing()</script>")
        self.browser.open(page)
        problems = "\n".join(self.browser.problems())
        self.assertIn("missing is not defined", problems)
        self.assertIn("a request for file:", problems)

    def test_every_kind_of_block_shows_markup_as_text(self) -> None:
        page = self.folder / "sample.html"
        command = [os.environ["WRITE_SAMPLE_PAGE"], MARKUP + "\x01"]
        page.write_bytes(subprocess.check_output(command))
        self.browser.open(page)
        self.assertEqual(self.browser.texts("h1"), [f"Sample{MARKUP}?"])
        self.assertEqual(self.browser.texts("img"), [])
        self.assertEqual(self.browser.texts("tr.marked td"), ["r0=1", "10"])
        self.assertEqual(self.browser.texts("pre .marked"), ["bar.sync 0;\n"])
        self.assertEqual(len(self.browser.texts(".diagram .arrow")), 9)
        self.assertIn("Mike Bostock", self.browser.texts("footer pre")[0])
        self.assert_saved_as_text(".diagram", MARKUP)
        self.assert_saved_as_text(".plot", MARKUP)

    def test_a_run(self) -> None:
        self.open_report("run", "vector-add", "--design", "managed", *SMALL)
        browser = self.browser
        self.assertIn("Pages arrive by faults", browser.texts(".hints strong"))
        self.assertIn("page faults", browser.texts(".bars text"))
        self.assertTrue(any(text.startswith("192 KiB") for text in browser.texts(".topology text")))
        self.assertIn("gpu0", browser.texts(".residency text"))
        self.assertIn("migrates on use", browser.texts(".address_map text"))
        self.assert_saved_as_text(".timeline", "add: vector_add")

        whole = browser.texts(".timeline .tick")
        for change in ("Zoom in", "Later", "Earlier", "Zoom out"):
            before = browser.texts(".timeline .tick")
            browser.press(".timeline", change)
            self.assertNotEqual(browser.texts(".timeline .tick"), before, change)
        browser.drag_across(".timeline svg", 100)
        self.assertNotEqual(browser.texts(".timeline .tick"), whole)
        browser.press(".timeline", "Whole run")
        self.assertEqual(browser.texts(".timeline .tick"), whole)
        browser.toggle(".timeline", "busy parts")
        self.assertIn("gpu0's instruction issue", browser.texts(".timeline title"))

        browser.choose(".code", "order", "costliest first")
        self.assertIn("a[i] + b[i]", browser.texts(".code td.text")[0])
        browser.choose(".code", "view", "PTX")
        self.assertEqual(sum("ld.global" in text for text in browser.texts(".code td.text")), 2)

        browser.find("section:last-of-type input").send_keys("gpu0 link.gen")
        found = browser.texts("section:last-of-type tr:not([hidden]) td")
        self.assertEqual(found, ["gpu0.link.gen", "5"])

    def test_a_run_that_faults_with_markup_in_its_names(self) -> None:
        dma = {"name": MARKUP, "device": "gpu1", "size": 64, "count": 8, "stream": MARKUP}
        buffers = {memory: {"size": 4096, "memory": memory} for memory in ("pinned", "pageable")}
        steps = [{"dma": dict(dma, read=buffer)} for buffer in buffers]
        case = self.scenario(name=MARKUP, platform="eight-gpu-nvlink", buffers=buffers, steps=steps)
        self.open_report("run", case, status=3)
        self.assertEqual(self.browser.texts("h1"), [MARKUP])
        self.assertIn("fault: ", self.browser.texts(".problems")[0])
        self.assert_saved_as_text(".timeline", MARKUP)

    def test_runs_without_time(self) -> None:
        self.open_report("run", "vector-add", "--functional", *SMALL)
        self.assertEqual(self.browser.texts(".timeline"), [])
        self.assertIn("warp instructions", self.browser.texts(".code th"))
        steps = [{"delay": {"time": "0 ns"}}]
        self.open_report("run", self.scenario(platform="coherent-superchip", steps=steps))
        self.assertIn("gpu0", self.browser.texts(".topology text"))

    def test_a_comparison(self) -> None:
        self.open_report("compare", "vector-add", "--designs", "uva,zero-copy,managed", *SMALL)
        browser = self.browser
        self.assertEqual(browser.texts("tr.marked td")[0], "zero-copy")
        browser.toggle(".bars", "as shares")
        self.assert_saved_as_text(".bars", "time (%)")
        browser.choose(".side_by_side", "statistic", "driver.migrated_bytes")
        self.assertIn("driver.migrated_bytes: 256 KiB", browser.texts(".side_by_side .bar"))

    def test_a_sweep(self) -> None:
        case = self.scenario(
            platform="fpga-pcie3",
            params={"size": 64},
            buffers={"a": {"size": "16 KiB"}},
            steps=[{"dma": {"device": "fpga0", "write": "a", "size": "size", "count": 16}}],
        )
        (self.folder / "unmapped.yaml").write_text("set: {driver.default_memory: pageable}")
        axes = ["params.size=64,256,1024", "fpga0.link.gen=1,3", "design=zero-copy,unmapped.yaml"]
        self.open_report("sweep", case, "--out", "swept", *(f"--vary={axis}" for axis in axes))
        browser = self.browser
        self.assertIn("6 did not end ok", browser.texts("header p")[0])
        self.assertEqual(browser.texts(".heat-map .cell text").count("fault"), 3)

        browser.choose(".curves", "a curve for each", "fpga0.link.gen")
        browser.choose(".curves", "show", "fpga0.link.upstream_bytes")
        self.assertIn(
            "fpga0.link.gen = 3\nparams.size: 1024\nfpga0.link.upstream_bytes: 16 KiB",
            browser.texts(".curves .mark"),
        )
        browser.toggle(".curves", "log y")
        browser.choose(".curves", "across", "design")
        browser.choose(".curves", "params.size", "all")
        self.assert_saved_as_text(".curves", "mean of up to 3 points")

        browser.choose(".heat-map", "up", "fpga0.link.gen")
        browser.toggle(".heat-map", "log colours")
        self.assertEqual(len(browser.texts(".heat-map .cell")), 6)
        self.assert_saved_as_text(".heat-map", "design = zero-copy")

    def open_sweep_of_designs(self) -> None:
        self.open_report("sweep", "vector-add", "--out", "designs", "--vary=design=uva,managed",
                         "--vary=params.n=65536,69632,73728")

    def test_back_keeps_the_choices_in_controls_and_figures_alike(self) -> None:
        browser = self.browser
        self.open_sweep_of_designs()
        browser.choose(".curves", "show", "driver.migrated_bytes")
        browser.choose(".curves", "across", "design")
        browser.toggle(".heat-map", "log colours")
        before = browser.texts("svg text"), browser.texts("option:checked")
        browser.leave_and_come_back()
        self.assertEqual((browser.texts("svg text"), browser.texts("option:checked")), before)
        self.assertTrue(browser.find(".heat-map input").is_selected())

        self.open_report("run", "vector-add", *SMALL)
        browser.choose(".code", "view", "PTX")
        browser.type("section:last-of-type input", "link.gen")
        before = browser.texts("tr:not([hidden]) td")
        browser.leave_and_come_back()
        self.assertEqual(browser.texts("tr:not([hidden]) td"), before)

    def test_typing_in_a_list_picks_what_was_typed(self) -> None:
        self.open_sweep_of_designs()
        self.browser.type(".curves select", "gpu0.link.up")
        chosen = self.browser.texts(".curves option:checked")[0]
        self.assertTrue(chosen.startswith("gpu0.link.upstream"), chosen)
        self.assertIn(chosen.removesuffix("_ns"), self.browser.texts(".curves .mark")[-1])

    def test_a_logarithmic_axis_has_ticks_and_says_what_it_leaves_out(self) -> None:
        browser = self.browser
        self.open_sweep_of_designs()
        browser.toggle(".curves", "log y")
        for measure in ("time_ns", "gpu0.link.downstream_bytes", "gpu0.thread_instructions",
                        "driver.migrated_bytes"):
            browser.choose(".curves", "show", measure)
            if not browser.find(".curves input[name='log y']").is_selected():
                browser.toggle(".curves", "log y")
            ticks = browser.texts(".curves svg > g[text-anchor=end] .tick")
            self.assertGreaterEqual(len(set(ticks)), 2, measure)
        self.assertIn('leaves out 3 points. All of "uva" is left out.',
                      " ".join(browser.texts(".curves text")))

    def test_a_repeated_step_is_one_row(self) -> None:
        flag = [{"signal": {"at": "flag", "value": "i + 1"}}, {"delay": {"time": "5 us"}},
                {"poll": {"at": "flag", "at_least": "i + 1", "device": "gpu0"}}]
        steps = [{"repeat": {"times": 100, "index": "i", "steps": flag}}]
        self.open_report("run", self.scenario(buffers={"flag": {"size": 4}}, steps=steps))
        labels = [text for text in self.browser.texts("td") if "flag" in text and " x " in text]
        self.assertEqual([label[:10] for label in labels], ["100 x flag"] * 2)

    def test_each_hop_of_an_explanation_is_one_row(self) -> None:
        self.open_report("explain", "vector-add", "--design", "zero-copy", *SMALL)
        self.assertNotIn("", self.browser.texts("td:first-child"))
        self.assertGreater(max(map(len, self.browser.texts("td"))), 50)

    def test_keys_and_fingers_read_and_zoom_spans(self) -> None:
        browser = self.browser
        self.open_report("run", "vector-add", *SMALL)
        whole = browser.texts(".timeline .tick")
        browser.type(".timeline .scroll", Keys.ARROW_RIGHT, Keys.ARROW_RIGHT)
        first = browser.texts(".timeline .span title")[0].replace("\n", "; ")
        self.assertEqual(browser.texts(".timeline .readout"), [first])
        browser.type(".timeline .scroll", Keys.ENTER)
        self.assertNotEqual(browser.texts(".timeline .tick"), whole)
        browser.press(".timeline", "Whole run")
        browser.type(".timeline .scroll", Keys.ARROW_DOWN)
        self.assertNotEqual(browser.texts(".timeline .readout"), [first])

        browser.touch(".timeline .span rect")
        self.assertEqual(browser.texts(".timeline .readout"), [first])
        browser.touch(".timeline svg", 120)
        self.assertNotEqual(browser.texts(".timeline .tick"), whole)

    def test_a_wide_table_keeps_its_first_column_on_a_phone(self) -> None:
        self.open_report("compare", "vector-add", *SMALL)
        self.browser.resize(380)
        scrolled = self.browser.driver.execute_script("""
            return [...document.querySelectorAll('.scroll:has(> table)')].map(frame => {
              frame.scrollLeft = frame.scrollWidth;
              const cell = frame.querySelector('td').getBoundingClientRect();
              return [frame.scrollLeft, cell.x - frame.getBoundingClientRect().x, cell.width];
            }).filter(([left]) => left > 0)""")
        self.assertGreaterEqual(len(scrolled), 2)
        for _, left, width in scrolled:
            self.assertAlmostEqual(left, 0, delta=1)
            self.assertLess(width, 190)

    def test_a_hint_tells_a_whole_axis_from_one_step_of_it(self) -> None:
        self.open_report("sweep", "vector-add", "--out", "steps", "--vary=gpu0.link.gen=3,5",
                         "--vary=params.n=65536,66560,262144")
        hints = " ".join(self.browser.texts(".hints span"))
        self.assertNotIn("always", hints)
        self.assertRegex(hints, "to the next, the time changes by as little as [3-6]%")

    def test_two_objectives_have_their_front(self) -> None:
        self.open_report("sweep", "vector-add", *SMALL, "--out", "front", "--minimize=time_ns",
                         "--vary=gpu0.link.lanes=1,4", "--vary=gpu0.link.gen=1,3",
                         "--minimize=gpu0.link.lanes")
        self.assertEqual(len(self.browser.texts(".front .mark:has(title)")), 4)


if __name__ == "__main__":
    unittest.main()
