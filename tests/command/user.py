"""A test case that runs the program named by UVASIM in an empty folder."""

import json
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
UVASIM = os.path.abspath(os.environ["UVASIM"])


class User(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        return path

    def read(self, name):
        return (self.folder / name).read_text()

    def uvasim(self, *words, status=0, **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **options}
        done = subprocess.run([UVASIM, *words], cwd=self.folder, text=True, timeout=600, **options)
        self.assertEqual(done.returncode, status, (words, done.stderr))
        return done

    def output_of(self, *words):
        return self.uvasim(*words).stdout

    def json_of(self, *words):
        return json.loads(self.output_of(*words, "--json", "-"))

    def refusal_of(self, *words):
        return self.uvasim(*words, status=2).stderr

    def options_by_command(self):
        """As --help lists them."""
        overview = self.output_of("--help").split("Subcommands:")[1].split("Examples:")[0]
        return {
            command: re.findall(r"^  (?:-h,)?(-[-a-z]+)", self.output_of(command, "--help"), re.M)
            for command in re.findall(r"^  ([a-z]+)", overview, re.M)
        }
