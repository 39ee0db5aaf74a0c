"""usage: UVASIM=build/uvasim python3 tests/compatibility/release.py tests/compatibility/X.Y

Adds what the program writes to a new release's folder, which holds that release's inputs.
"""

import json
import os
import re
import sys
from pathlib import Path

sys.path.append(str(Path(__file__).resolve().parents[1] / "command"))
from user import User  # noqa: E402

SWEEP = ["sweep", "plan.yaml"]
REPLAY = ["run", "recorded.csv", "--platform", "platform.yaml"]
SMALL = ["vector-add", "--platform", "classroom", "--set", "params.n=64"]
JSON_WRITERS = [["explain", *SMALL], ["warp", *SMALL], ["occupancy"], ["litmus", "mp-relaxed"],
                ["exercise", "tlb", "--solve"], ["check", *SMALL],
                ["diff", "result.json", "replayed.json"]]


def keys_of(document):
    """Those at the top, and those of the items of its lists."""
    for key, value in document.items():
        yield key
        for item in value if isinstance(value, list) else []:
            if isinstance(item, dict):
                yield from (f"{key}[].{inner}" for inner in item)


class Release(User):
    def offers(self):
        """A line for each name that a user's script may rely on."""
        lines = set()
        for command, options in self.options_by_command().items():
            lines |= {f"option {command} {option}" for option in options}
        for kind in ["workloads", "studies", "platforms", "designs", "parts"]:
            names = re.findall(r"^\S+", self.output_of("list", kind), re.M)
            lines |= {f"preset {kind} {name}" for name in names}
        for name in re.findall(r"^  (\S+)", self.output_of("litmus"), re.M):
            lines.add(f"preset litmus {name}")
        for section in self.output_of("show", "--reference").split("\n## ")[1:]:
            owner = re.search("`(.*?)`", section)[1]
            for name, rest in re.findall(r"^\| `(.*?)` \| (.*)", section, re.M):
                if section.startswith("Statistics"):
                    lines.add(f"statistic {name}")
                    continue
                lines.add(f"setting {owner}.{name}")
                default, values = rest.split(" | ")[:2]
                if default in values.split(", ") and values != "true, false":
                    lines |= {f"setting {owner}.{name}={value}" for value in values.split(", ")}
        for words in JSON_WRITERS:
            lines |= {f"key {words[0]} {key}" for key in keys_of(self.json_of(*words))}
        return lines

    def keep(self, folder):
        self.folder = folder
        if (folder / "result.json").exists():
            sys.exit(f"{folder} has its files already, and they must stay as they are")
        self.uvasim("run", "scenario.yaml", "--json", "result.json", "--record", "recorded.csv")
        self.uvasim(*REPLAY, "--json", "replayed.json")
        self.uvasim("compare", "scenario.yaml", "--designs", "design.yaml,uva-pinned",
                    "--json", "comparison.json")
        self.uvasim(*SWEEP)
        (folder / "sweep/.uvasim-sweep.lock").unlink()
        for point in folder.glob("sweep/points/*.json"):
            point.write_text(point.read_text().replace(json.dumps(os.fspath(folder)), '"."'))
        self.write("offered.txt", "".join(line + "\n" for line in sorted(self.offers())))


if __name__ == "__main__":
    Release().keep(Path(sys.argv[1]).resolve())
