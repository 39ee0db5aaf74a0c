"""A closed pipe, a full disk or a signal ends a command cleanly, and spoils no earlier output."""

import json
import os
import resource
import signal
import subprocess
import time
import unittest
from pathlib import Path

from user import UVASIM, User

SIGNALS = [signal.SIGINT, signal.SIGTERM, signal.SIGHUP]
SMALL = ["vector-add", "--platform", "classroom", "--set", "params.n=256"]
SWEEP = ["sweep", "copy.yaml", "--out", "out", "--vary"]
FILES = ["--json", "old.json", "--report", "old.html"]
MORE_FILES = [*FILES, "--timeline", "old.timeline", "--record", "old.csv"]

# Each command, with the options through which it writes files.
COMMANDS = [
    (["run", *SMALL], MORE_FILES),
    (["compare", *SMALL, "--designs", "uva,svm"], FILES),
    (["explain", *SMALL], FILES),
    (["warp", *SMALL], FILES),
    (["occupancy"], FILES),
    (["litmus", "mp-relaxed"], FILES),
    (["exercise", "tlb"], FILES),
    (["check", *SMALL], FILES[:2]),
    (["show"], FILES[:2]),
    (["diff", "a.json", "a.json"], FILES[:2]),
    (["schema", "part"], ["--output", "old.json"]),
    (["compile", "k.cu"], ["--output", "old.json"]),
    (["list"], []),
    (["--help"], []),
    (["--version"], []),
]


# It counts, and so is only slow.
ENDLESS = """.version 8.0
.target sm_90
.entry wait() {
  .reg .pred %p; .reg .u64 %i;
  mov.u64 %i, 1;
again:
  add.u64 %i, %i, 1; setp.ne.u64 %p, %i, 0; @%p bra again;
}"""


def has_worked(pid):
    """Whether a process has had a second of a processor, and so is well into its run."""
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return int(fields[11]) >= os.sysconf("SC_CLK_TCK")


def limit_files(size):
    return lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def heed_signals():
    for number in SIGNALS:
        signal.signal(number, signal.SIG_DFL)


def living_in(session):
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = path.read_text().rsplit(")", 1)[1].split()[:4]
        except (OSError, IndexError):
            continue
        if int(its_session) == session and state != "Z":
            found.append(int(path.parent.name))
    return found


class Endings(User):
    def setUp(self):
        super().setUp()
        self.write("copy.yaml", """platform: classroom
params: {times: 1}
buffers: {a: {size: 1 MiB, memory: pinned}}
steps: [dma: {device: fpga0, read: a, size: 64, count: times}]
""")
        self.write("k.cu", "__global__ void k() {}\n")
        self.write("a.json", '{"version": 1, "status": "ok"}')
        for name in MORE_FILES[1::2]:
            self.write(name, "old")
        (self.folder / "tmp").mkdir()
        self.compile_with('while [ "$1" != -o ]; do shift; done; seq 99 >"$2"')
        self.environment = {**os.environ, "TMPDIR": str(self.folder / "tmp"),
                            "UVASIM_CUDA_COMPILER": str(self.folder / "nvcc")}

    def compile_with(self, script):
        self.write("nvcc", f"#!/bin/sh\n{script}\n").chmod(0o755)

    def uvasim(self, *words, **options):
        return super().uvasim(*words, env=self.environment, **options)

    def assert_nothing_is_spoiled(self):
        self.assertEqual({self.read(name) for name in MORE_FILES[1::2]}, {"old"})
        self.assertEqual(list(self.folder.glob("tmp/*")), [])
        self.assertEqual(list(self.folder.rglob(".uvasim-??????")), [])

    def await_(self, condition):
        deadline = time.monotonic() + 300
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.002)

    def interrupt(self, words, number, is_ready, send=os.kill):
        """Sends the signal once is_ready(pid), and gives what the command printed."""
        with subprocess.Popen([UVASIM, *words], cwd=self.folder, env=self.environment, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT,
                              start_new_session=True, preexec_fn=heed_signals) as process:
            try:
                self.await_(lambda: process.poll() is not None or is_ready(process.pid))
                send(process.pid, number)
                printed = process.communicate(timeout=120)[0]
                self.assertEqual(process.returncode, -number, printed)
                self.await_(lambda: not living_in(process.pid))
            finally:
                for pid in living_in(process.pid):
                    os.kill(pid, signal.SIGKILL)
        self.assert_nothing_is_spoiled()
        return printed

    def test_a_closed_pipe_changes_nothing(self):
        reader, writer = os.pipe()
        os.close(reader)
        for words, _ in [*COMMANDS, ([*SWEEP, "params.times=1,2"], [])]:
            with self.subTest(words):
                self.assertEqual(self.uvasim(*words, stdout=writer).stderr, "")
        self.uvasim("run", *SMALL, *FILES, stdout=writer, stderr=writer)
        self.assertIn("</html>", self.read("old.html"))
        self.uvasim("run", "nothing", stderr=writer, status=2)
        os.close(writer)

    def test_a_full_standard_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            for words, _ in [*COMMANDS, ([*SWEEP, "params.times=1,2"], [])]:
                with self.subTest(words):
                    self.assertIn("cannot write standard output: No space",
                                  self.uvasim(*words, stdout=full, status=2).stderr)

    def test_a_full_disk_spoils_no_file(self):
        for words, files in COMMANDS:
            # The limit holds for the children of these two as well.
            if files and words[0] not in ("compare", "compile"):
                with self.subTest(words):
                    done = self.uvasim(*words, *files, preexec_fn=limit_files(8), status=2)
                    self.assertIn("cannot write 'old.json'", done.stderr)
                    self.assert_nothing_is_spoiled()

    def test_one_output_that_fails_costs_no_other(self):
        done = self.uvasim("run", *SMALL, "--json", "/dev/full", "--report", "new.html", status=2)
        self.assertIn("Where the time went", done.stdout)
        self.assertIn("</html>", self.read("new.html"))

    def test_no_room_for_temporary_files_is_told_plainly(self):
        told = self.uvasim("compile", "k.cu", preexec_fn=limit_files(8), status=2).stderr
        self.assertIn("cannot compile 'k.cu'", told)
        self.environment["TMPDIR"] += "/missing"
        self.uvasim("run", "copy.yaml", "--set", "params.times=1", "--record", "new.csv")
        self.write("many.yaml", self.read("copy.yaml").replace("times}", "4e4, pattern: random}"))
        told = self.uvasim("run", "many.yaml", *MORE_FILES, status=4).stderr
        self.assertRegex(told, "^error: .*set TMPDIR")
        self.assert_nothing_is_spoiled()

    def test_closed_streams_are_not_taken_for_files(self):
        self.uvasim("compare", "copy.yaml", "--designs", "uva", "--json", "new.json", status=2,
                    preexec_fn=lambda: os.closerange(0, 3))
        self.assertEqual(json.loads(self.read("new.json"))["designs"]["uva"]["status"], "ok")

    def test_a_signal_ends_a_compiler_and_its_children(self):
        self.compile_with('touch "$TMPDIR/scrap"; sleep 1000 & sleep 1000')
        self.write("k.yaml", "modules: [k.cu]")
        for number, words in zip(SIGNALS, [["compile", "k.cu", "--output", "old.json"],
                                           ["run", "k.yaml", *MORE_FILES],
                                           ["compare", "k.yaml", *FILES]]):
            with self.subTest(words):
                printed = self.interrupt(words, number, lambda pid: len(living_in(pid)) >= 3)
                self.assertEqual(printed, "")

    def test_a_signal_ends_a_comparison_and_its_children(self):
        for number in SIGNALS:
            self.interrupt(["compare", "copy.yaml", "--set", "params.times=1e10", *FILES], number,
                           lambda pid: len(living_in(pid)) > 1)

    def test_a_signal_while_writing_leaves_the_old_file(self):
        self.write("long.yaml", "steps: [repeat: {times: 2e5, steps: [delay: {time: 1 ns}]}]")

        def is_writing(_):
            try:
                return any(it.stat().st_size > 0 for it in self.folder.glob(".uvasim-*"))
            except FileNotFoundError:
                return False

        self.interrupt(["run", "long.yaml", "--json", "old.json"], signal.SIGINT, is_writing)

    def test_a_run_that_is_stopped_prints_what_it_has(self):
        self.write("long.yaml", """
            modules: [wait.ptx]
            steps: [delay: {name: first, time: 5 us}, launch: {kernel: wait, grid: 1, block: 1}]
            """.replace("            ", ""))
        self.write("wait.ptx", ENDLESS)
        printed = self.interrupt(["run", "long.yaml", *FILES], signal.SIGINT, has_worked)
        self.assertRegex(printed, r"stopped, .* simulated")
        self.assertRegex(printed, r"first: .* 5 us")
        self.assertIn("wait: 0 of 1 blocks", " ".join(printed.split()))

    def test_a_program_may_tidy_up(self):
        script = "trap 'sleep 0.1; echo tidy; exit' INT TERM HUP; : >begun; while :; do :; done"
        for number in SIGNALS:
            printed = self.interrupt(["exec", *FILES, "--", "sh", "-c", script], number,
                                     lambda _: (self.folder / "begun").exists())
            self.assertEqual(printed, "tidy\n")
            (self.folder / "begun").unlink()

    def test_a_sweep_keeps_its_points_and_the_table_from_before(self):
        def send_twice(pid, number):  # as `timeout` does
            os.kill(pid, number)
            os.killpg(pid, number)

        for count, number in enumerate(SIGNALS, 1):
            self.uvasim(*SWEEP, "params.times=1,2")
            table = self.read("out/results.csv")
            printed = self.interrupt([*SWEEP, "params.times=1,1e10", *FILES], number,
                                     lambda pid: len(living_in(pid)) > 1, send_twice)
            self.assertIn("1 of 2 points", printed)
            self.assertEqual(self.read(f"out/earlier/results-{count}.csv"), table)
            self.assertEqual(self.read("out/results.csv").splitlines(), table.splitlines()[:2])

    def test_no_output_replaces_an_input_or_another(self):
        self.write("app", "#!/bin/sh\n").chmod(0o755)
        self.write("k.yaml", "design: design.yaml\nmodules: [vector-add.ptx]\n")
        self.write("design.yaml", "extends: uva")
        self.uvasim(*SWEEP, "params.times=1")
        point = str(next(self.folder.glob("out/points/*")))
        for words in [["exec", "--json", "app", "--", "./app"],
                      ["warp", "k.yaml", "--report", "design.yaml"],
                      ["occupancy", "--design", "design.yaml", "--json", "design.yaml"],
                      ["compile", "k.cu", "--output", "k.cu"],
                      ["rerun", point, "--timeline", point],
                      [*SWEEP, "params.times=1", "--report", "copy.yaml"]]:
            self.assertIn("is an input", self.refusal_of(*words))
        self.assertIn("name the same file",
                      self.refusal_of("run", "copy.yaml", "--timeline", "x", "--record", "./x"))
        self.assertIn("among its other files",
                      self.refusal_of(*SWEEP, "params.times=1", "--json", point))


if __name__ == "__main__":
    unittest.main()
