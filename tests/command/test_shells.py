"""Completion in real shells, and the manual page. Each is skipped without its program."""

import os
import pty
import select
import shutil
import subprocess
import unittest
from pathlib import Path

from user import PROJECT, UVASIM, User

SCRIPTS = PROJECT / "tools/share"
BASH_COMPLETION = Path("/usr/share/bash-completion/bash_completion")

# What is typed before the tab, and the words afterwards. The '@' stands for the cursor.
LINES = {
    "occ": "occupancy @",
    "--vers": "--version @",
    "help lit": "help litmus @",
    "run vector-a": "run vector-add @",
    "run min": "run mine.yaml @",
    "run two": "run two words.yaml @",
    "run ker": "run kernels/@",
    "run sort --func": "run sort --functional @",
    "run sort --design zero": "run sort --design zero-copy @",
    "run sort --design=zero": "run sort --design=zero-copy @",
    "run sort --json=min": "run sort --json=mine.yaml @",
    "run --platform class": "run --platform classroom @",
    "compare sort --designs uva,zero": "compare sort --designs uva,zero-copy @",
    "run sort --set gp": "run sort --set gpu0.@",
    "run sort --set gpu0.link.ge": "run sort --set gpu0.link.gen=@",
    "run sort --set=iommu.mode=pa": "run sort --set=iommu.mode=passthrough @",
    "run sort --set 'iommu.mode=pa": "run sort --set iommu.mode=passthrough @",
    "run mine.yaml --set fp": "run mine.yaml --set fpga0.@",
    "run mine.yaml --set params.": "run mine.yaml --set params.rows=@",
    "sweep sort --vary design=uva,sv": "sweep sort --vary design=uva,svm @",
    "sweep sort --out k": "sweep sort --out kernels/@",
    "exec -- ./app min": "exec -- ./app mine.yaml @",
    "exec -- uvasi": "exec -- uvasim @",
}


class Completion(User):
    def setUp(self):
        super().setUp()
        self.write("mine.yaml", "platform: classroom\nparams: {rows: 4}\n")
        self.write("two words.yaml", "")
        self.write("kernels/add.cu", "")
        self.write("keep.txt", "")
        (self.folder / "bin").mkdir()
        (self.folder / "bin/uvasim").symlink_to(UVASIM)
        self.environment = {"PATH": f"{self.folder}/bin:/usr/bin:/bin", "HOME": str(self.folder),
                            "TERM": "dumb", "PS1": "ready>"}

    def type_into(self, shell, preparation):
        terminal, far_end = pty.openpty()
        process = subprocess.Popen(shell, stdin=far_end, stdout=far_end, stderr=far_end,
                                   cwd=self.folder, env=self.environment, start_new_session=True)
        os.close(far_end)
        self.addCleanup(os.close, terminal)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def await_text(text):
            seen = b""
            while text not in seen:
                self.assertTrue(select.select([terminal], [], [], 120)[0], seen)
                seen += os.read(terminal, 1)

        await_text(b"ready>")
        os.write(terminal, f"{preparation}; echo $((6 * 7))nd\n".encode())
        await_text(b"42nd")
        for typed, expected in LINES.items():
            await_text(b"ready>")
            # Ctrl-A goes to the line's start, and Ctrl-E to its end.
            keys = f"uvasim {typed}\t@\x01echo \x05 >line; echo $((6 * 7))nd\n"
            os.write(terminal, keys.encode())
            await_text(b"42nd")
            with self.subTest(typed):
                self.assertEqual(self.read("line"), f"uvasim {expected}\n")

    @unittest.skipUnless(BASH_COMPLETION.exists(), "needs bash-completion")
    def test_bash(self):
        self.type_into(["bash", "--norc", "-i"], f". {BASH_COMPLETION}; . '{SCRIPTS}/uvasim.bash'")

    @unittest.skipUnless(shutil.which("zsh"), "needs zsh")
    def test_zsh(self):
        self.write("functions/_uvasim", (SCRIPTS / "uvasim.zsh").read_text())
        self.environment["TERM"] = "vt100"
        self.type_into(["zsh", "-f", "-i"],
                       "bindkey -e; fpath=(~/functions $fpath); autoload compinit; compinit -u -D")

    @unittest.skipUnless(shutil.which("fish"), "needs fish")
    def test_fish(self):
        for typed, expected in LINES.items():
            script = "source $argv[1]; complete -C $argv[2]"
            done = subprocess.run(["fish", "-N", "-c", script, SCRIPTS / "uvasim.fish",
                                   "uvasim " + typed], cwd=self.folder, env=self.environment,
                                  capture_output=True, text=True)
            before = typed[:typed.rfind(" ") + 1]
            with self.subTest(typed):
                self.assertEqual(done.stderr, "")
                self.assertIn(expected[len(before):].rstrip(" @"),
                              [line.split("\t")[0] for line in done.stdout.splitlines()])

    def offered(self, *words):
        lines = self.output_of("__complete", *words).splitlines()
        return [line.split("\t")[0] for line in lines[2:]]

    def test_every_command_and_option_is_offered(self):
        options = self.options_by_command()
        self.assertCountEqual(self.offered(""), options)
        for command in options:
            self.assertCountEqual(set(self.offered(command, "-")) - {"--"}, options[command])

    def test_settings_follow_the_platform_and_the_pattern(self):
        self.assertEqual(self.offered("run", "sort", "--set", "gpu"), ["gpu0."])
        self.assertEqual(self.offered("run", "--platform=classroom", "--set", "gpu"),
                         ["gpu0.", "gpu1."])
        self.assertEqual(self.offered("run", "--set", "g*.link.gen="), list("123456"))
        self.assertEqual(self.offered("show", "eight-gpu-nvlink", "gpu7.sms"), ["gpu7.sms"])
        self.assertEqual(self.offered("explain", "mine.yaml", "--device", "f"), ["fpga0"])

    def test_a_broken_scenario_does_no_harm(self):
        self.write("broken.yaml", "platform: [")
        self.assertEqual(self.offered("run", "broken.yaml", "--nonsense", "--set", "gp"), ["gpu0."])


@unittest.skipUnless(shutil.which("man") and shutil.which("groff"), "needs man-db")
class ManualPage(User):
    def test_it_has_every_command_and_option_and_no_warning(self):
        page = self.write("uvasim.1", self.output_of("show", "--man-page"))
        shown = subprocess.run(["man", "--warnings=w", "-l", page], capture_output=True, text=True,
                               env={**os.environ, "MANWIDTH": "80", "LC_ALL": "C.UTF-8"})
        self.assertEqual(shown.stderr, "")
        self.assertIn(self.output_of("--version").strip(), shown.stdout)
        for command, options in self.options_by_command().items():
            section = shown.stdout.split(f"\n   {command}\n")[1]
            for option in set(options) - {"--help"}:
                self.assertIn(f"\n       {option}", section)


if __name__ == "__main__":
    unittest.main()
