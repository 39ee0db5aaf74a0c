"""The JSON Schemas against the project's files, typical mistakes and the loader's own keys."""

import json
import re
import sys
import unittest

from user import PROJECT, User

try:
    import jsonschema
    import yaml
except ImportError as error:
    print(f"The schemas are not tested, for lack of {error.name}.")
    sys.exit(77)

KINDS = ["scenario", "platform", "design", "part", "plan"]

MISTAKES = {
    "scenario": [
        "stpes: []", "version: 2", "design: zerocopy", "platform: [a]", "modules: [add.cpp]",
        "{steps: [], threads: [{steps: []}]}", "threads: [{process: a}]", "params: {2n: 1}",
        "set: {gpu0.link.lane: 8}", "set: {gpu0.link.gen: 7}", "set: {gpu*: {link: {gen: 0}}}",
        "set: {iommu.mode: transalte}", "set: {driver.sms: 2}", "set: {gpu0.clock: 1000}",
        "set: {gpu0.ats: maybe}", "buffers: {a: {type: f32}}", "buffers: {a: {count: -1}}",
        "buffers: {a: {count: 1, size: 1}}", "buffers: {a: {count: 1, type: float}}",
        "buffers: {a: {count: 1, memroy: gpu0}}", "buffers: {a: {count: 1.5}}",
        "buffers: {a: {count: 1, fill: {random: 1, stride: 8}}}", "steps: [lanch: {}]",
        "steps: [launch]", "steps: [launch: {kernel: k, grid: 1}]", "steps: {sync: }",
        "steps: [launch: {kernel: k, grid: [1, 1, 1, 1], block: 1}]", "steps: [delay: {time: 5}]",
        "steps: [{copy: {from: a, to: b}, stream: s}]", "steps: [host: {read: a, write: a}]",
        "steps: [expect: {buffer: a}]", "steps: [sync: {fault: crash}]",
        "steps: [repeat: {times: 2, steps: [copy: {from: a}]}]", "latencies: {a: {from: b}}",
        "platform: {extends: classroom, nodes: {gpu0: {smz: 1}}}",
    ],
    "platform": [
        "node: {}", "version: 2", "nodes: {a: {type: tpu}}", "nodes: {a: {type: fpga, sms: 2}}",
        "nodes: {a: {part: h101}}", "links: {a: {between: [gpu0]}}", "sim: {fidelity: slow}",
    ],
    "design": ["extend: uva", "driver: {eviction: oldest}", "set: {'*.atz': true}"],
    "part": ["{type: gpu, iotlb: {entries: 4}}", "parts: h100"],
    "plan": ["workload: sort", "{workload: sort, vary: {}}", "{vary: {design: uva}, jobs: 2}"],
}

# With "?" where the loader is to be given a key that it does not know.
PLACES = {
    "scenario": ("?", "properties"),
    "platform": ("platform: {?}", "definitions/platform/properties"),
    "buffer": ("buffers: {a: {?}}", "properties/buffers/additionalProperties/properties"),
    "thread": ("threads: [{?}]", "properties/threads/items/properties"),
    "latency": ("latencies: {a: {?}}", "properties/latencies/additionalProperties/properties"),
}


def kind_of(path, content):
    if path.parent.parent.name == "configs":
        return path.parent.name[:-1]
    if "vary" in content:
        return "plan"
    if "nodes" in content:
        return "platform"
    return "scenario" if content.keys() & {"steps", "threads", "buffers"} else "design"


class Schema(User):
    def schema(self, kind):
        return json.loads(self.output_of("schema", kind))

    def validator(self, kind):
        return jsonschema.Draft7Validator(self.schema(kind))

    def loaders_keys(self, text):
        self.write("case.yaml", text.replace("?", "qqqqqqqq: 1"))
        return set(re.search("expected (?:one of )?(.*)", self.refusal_of("check", "case.yaml"))[1]
                   .split(", "))

    def test_each_is_a_valid_schema_whose_references_lead_somewhere(self):
        for kind in KINDS:
            schema = self.schema(kind)
            jsonschema.Draft7Validator.check_schema(schema)
            named = set(re.findall('"#/definitions/(.*?)"', json.dumps(schema)))
            self.assertEqual(named, set(schema["definitions"]))

    def test_the_projects_files_pass(self):
        validators = {kind: self.validator(kind) for kind in KINDS}
        folders = ["configs", "workloads", "tests/silicon", "tests/benchmarks",
                   "tests/compatibility"]
        paths = [path for folder in folders for path in (PROJECT / folder).rglob("*.yaml")]
        self.assertGreater(len(paths), 300)
        for path in paths:
            content = yaml.load(path.read_text(), getattr(yaml, "CSafeLoader", yaml.SafeLoader))
            kind = "part" if "type" in content else kind_of(path, content)
            with self.subTest(path):
                self.assertEqual([it.message for it in validators[kind].iter_errors(content)], [])

    def test_every_setting_passes_as_show_prints_it(self):
        validator = self.validator("scenario")
        for platform in ["classroom", "coherent-superchip"]:
            shown = self.output_of("show", platform)
            settings = yaml.safe_load("\n".join(
                f"{path}: {value}" for path, value in re.findall(r"^(\S+) = (.*)", shown, re.M)))
            self.assertGreater(len(settings), 200)
            self.assertEqual([it.message for it in validator.iter_errors({"set": settings})], [])

    def test_what_the_loader_refuses_is_refused(self):
        self.write("empty.yaml", "{}")
        self.write("with-part.yaml", "{extends: classroom, nodes: {gpu0: {part: case.yaml}}}")
        commands = {"scenario": ["check", "case.yaml"], "plan": ["sweep", "case.yaml", "--dry-run"],
                    "platform": ["check", "empty.yaml", "--platform", "case.yaml"],
                    "design": ["check", "empty.yaml", "--design", "case.yaml"],
                    "part": ["check", "empty.yaml", "--platform", "with-part.yaml"]}
        for kind, mistakes in MISTAKES.items():
            validator = self.validator(kind)
            for text in mistakes:
                with self.subTest(text):
                    self.assertFalse(validator.is_valid(yaml.safe_load(text)))
                    self.write("case.yaml", text)
                    self.refusal_of(*commands[kind])

    def test_the_keys_are_the_loaders(self):
        schema = self.schema("scenario")
        for place, (text, path) in PLACES.items():
            keys = schema
            for part in path.split("/"):
                keys = keys[part]
            with self.subTest(place):
                self.assertEqual(set(keys), self.loaders_keys(text))

    def test_the_keys_of_fills_are_the_loaders(self):
        fills = [it for it in self.schema("scenario")["definitions"]["fill"]["anyOf"]
                 if "properties" in it]
        known = self.loaders_keys("buffers: {a: {size: 64, fill: {?}}}")
        self.assertEqual({key for fill in fills for key in fill["properties"]}, known)
        self.write("a", "0" * 64)
        for fill in fills:
            kind = fill["required"][0]
            for key in known - {kind}:
                content = {kind: "a" if kind in ("file", "pointers") else 1, key: 8}
                self.write("case.yaml", json.dumps(
                    {"buffers": {"a": {"size": 64, "fill": content}}}))
                with self.subTest(content):
                    self.uvasim("check", "case.yaml", status=0 if key in fill["properties"] else 2)

    def test_the_keys_of_steps_are_the_loaders_and_are_described(self):
        steps = self.schema("scenario")["definitions"]["step"]["anyOf"][0]["properties"]
        self.assertGreater(len(steps), 20)
        for name, step in steps.items():
            keys = self.loaders_keys(f"steps: [{name}: {{?}}]")
            if name == "repeat":
                keys.remove("fault")  # known only in order to be refused
            with self.subTest(name):
                self.assertEqual(set(step["properties"]), keys)
                self.assertTrue(all(it["description"] for it in step["properties"].values()))


if __name__ == "__main__":
    unittest.main()
