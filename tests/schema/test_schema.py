"""The schema and the loader must accept and refuse the same songs."""
import copy
import json
import os
import pathlib
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
import wave

import jsonschema
import yaml

ROOT = pathlib.Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "schema/song.schema.json").read_text())
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
EVERY_KEY = (ROOT / "tests/schema/every-key.yaml").read_text()


class Yaml12(yaml.SafeLoader):
    """As editors read YAML: `on` is text, and 1e2 a number."""
    yaml_implicit_resolvers = {}


for tag, pattern in [("null", "~|null|Null|NULL|"), ("bool", "true|True|TRUE|false|False|FALSE"), ("merge", "<<"),
                     ("int", "[-+]?(0|[1-9][0-9]*)"),
                     ("float", r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")]:
    Yaml12.add_implicit_resolver("tag:yaml.org,2002:" + tag, re.compile(f"({pattern})$"), None)


def readings(text):
    """The song under YAML 1.1 and 1.2, with every key as text."""
    return [json.loads(json.dumps(yaml.load(text, loader))) for loader in (yaml.SafeLoader, Yaml12)]


def complaints(text):
    return [[error.message for error in VALIDATOR.iter_errors(song)] for song in readings(text)]


def nodes(node):
    if isinstance(node, dict):
        yield node
    if isinstance(node, (dict, list)):
        for child in node.values() if isinstance(node, dict) else node:
            yield from nodes(child)


def resolve(schema):
    return VALIDATOR.resolver.resolve(schema["$ref"])[1] if "$ref" in schema else schema


def places(schema, value, path=()):
    """Each value within a song: its path, and the part of the schema that applies to it."""
    schema = resolve(schema)
    yield path, schema
    for key, child in value.items() if isinstance(value, dict) else []:
        inner = schema.get("properties", {}).get(key, schema.get("additionalProperties"))
        if inner:
            yield from places(inner, child, path + (key,))


def at(song, path):
    return at(song[path[0]], path[1:]) if path else song


def changed(song, path, value):
    song = copy.deepcopy(song)
    at(song, path[:-1])[path[-1]] = value
    return json.dumps(song)


def track(keys):
    return "tracks: {m: {steps: 0, %s}}" % keys


LEVELS = [node for node in nodes(SCHEMA) if "properties" in node]
FULL_SONG = readings(EVERY_KEY)[1]
PLACES = list(places(SCHEMA, FULL_SONG))

ODD_BUT_VALID = [
    track("direction: Reverse, pick: ORDER, follow: None, mpe: On, chart: yes, walk: 0"),
    track("velocity: '96', octave: 4.0, pan: −1, gate: 5e-1, fade: 0, bank: [1, 2], instrument: Warm Pad"),
    track("rate: null, octave: null, direction: null, clips: null, chart: null, cc: null"),
    track("octaves: 1, cc: {74: 64, bend: -1 . 1, nrpn 12: [0, ~, 9]}, when: true"),
    "tracks: {1: {steps: [0, ~, 1b, -2]}, off: {steps: -1}, m: {steps: 3 2 3, clips: {a: , b: {}}}}",
    "title: no\ntempo: 96 bpm\nswing: 66 at 1/8\nseed: random\nchords: [0, 3]\nparams:\n" + track("rate: bar"),
    "params: {a: on, b: 0.5, c: [x, y], d: {}}\nscale: [0, 2, 4]\ntracks: {m: {choose: 0, lengths: [1/8, 1/4]}}",
    "tracks: {a: &a {steps: 0}, b: {<<: *a, octave: 5}}",
    "cues: {hit: {steps: 0}}",
]
INVALID = [
    "title: alone", "- 0", "tracks: [a]", "tracks: {m: 0 1 2}", "tracks: {m: {steps: [[0]]}}",
    "tracks: {m: {drums: x...}}", "cues: {hit: {steps: 0, when: true}}",
    track("direction: backward"), track("velocity: loud"), track("velocity: 9.5"), track("gate: '0,5'"),
    track("rate: 8"), track("mpe: maybe"), track("clips: {}"), track("clips: {a: {channel: 2}}"),
    "tempo: fast\n" + track(""), "tempo: {every: bar}\n" + track(""), "meter: 3\n" + track(""),
    "paths: {p: {from: a, steps: 0}}\n" + track(""), "mix: {}\n" + track(""),
]


class Schema(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.song = pathlib.Path(scratch.name, "song.yaml")
        with wave.open(str(self.song.with_name("loop.wav")), "wb") as loop:
            loop.setparams((1, 2, 8000, 0, "NONE", ""))
            loop.writeframes(bytes(2 * 8000 * 5))

    def assert_both(self, accept, text):
        self.song.write_text(text, encoding="utf-8")
        run = subprocess.run([os.environ["WEND"], "notes", self.song, "--bars", "1"], capture_output=True, text=True)
        self.assertEqual(run.returncode, 0 if accept else 1, f"{text}\n{run.stderr}")
        for found in complaints(text):
            self.assertEqual(not found, accept, f"{text}\n{found}")

    def test_it_is_a_schema_that_describes_every_key(self):
        jsonschema.Draft7Validator.check_schema(SCHEMA)
        for level in LEVELS:
            for key, schema in level["properties"].items():
                self.assertIn("description", resolve(schema), key)

    def test_it_and_the_manuals_tables_are_current(self):
        run = subprocess.run([sys.executable, ROOT / "schema/generate.py", os.environ["PRINT_KEYS"], "--check"])
        self.assertEqual(run.returncode, 0)

    def test_a_table_that_is_in_two_places_is_refused(self):
        with tempfile.TemporaryDirectory() as folder:
            shutil.copytree(ROOT / "schema", f"{folder}/schema")
            shutil.copytree(ROOT / "docs", f"{folder}/docs")
            pathlib.Path(folder, "docs/twin.md").write_text("| cue key | meaning |\n")
            run = subprocess.run([sys.executable, f"{folder}/schema/generate.py", os.environ["PRINT_KEYS"]],
                                 capture_output=True, text=True)
        self.assertEqual(run.returncode, 1)
        self.assertIn("| cue key |, but there are 2\n  songs.md\n  twin.md", run.stderr)

    def test_each_key_is_at_its_level(self):
        self.assert_both(True, EVERY_KEY)
        used = {id(part) for _, part in PLACES}
        for level in LEVELS:
            for key, schema in level["properties"].items():
                self.assertIn(id(resolve(schema)), used, f"every-key.yaml lacks {key}")

    def test_each_level_refuses_other_keys(self):
        for level in LEVELS:
            path = next(path for path, part in PLACES if part is level and isinstance(at(FULL_SONG, path), dict))
            self.assert_both(False, changed(FULL_SONG, path + ("colour",), 1))

    def test_its_words_are_the_loaders(self):
        worded = {id(part): (path, part) for path, part in PLACES if "examples" in part and
                  r"^\s*([" in part.get("pattern", "")}
        self.assertGreater(len(worded), 2)
        for path, part in worded.values():
            self.assert_both(False, changed(FULL_SONG, path, "colour"))
            for word in part["examples"]:
                self.assert_both(True, changed(FULL_SONG, path, word.upper()))

    def test_its_ranges_are_the_loaders(self):
        ranges = {id(part): (path, part) for path, part in PLACES if "maximum" in part}
        self.assertGreater(len(ranges), 15)
        song = json.loads(changed(FULL_SONG, ("tracks", "tape"), {"steps": 0}))  # audio would bound the tempo
        for path, part in ranges.values():
            low, high = part["minimum"], part["maximum"]
            for value in {low - 1, low, high, high + 1}:
                self.assert_both(low <= value <= high, changed(song, path, value))

    def test_it_flags_no_valid_spelling(self):
        for text in ODD_BUT_VALID:
            self.assert_both(True, text)

    def test_it_flags_common_mistakes(self):
        for text in INVALID:
            self.assert_both(False, text)

    def test_the_examples_and_the_manuals_songs_are_valid(self):
        songs = [path.read_text() for path in ROOT.glob("examples/**/*.yaml")]
        for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
            blocks = re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
            songs += [block for block in blocks if re.search("^tracks:", block, re.M)]
        self.assertGreater(len(songs), 15)
        for text in songs:
            self.assertEqual(complaints(text), [[], []], text)


if __name__ == "__main__":
    result = unittest.main(exit=False).result
    # In libcheck's words, which ./dev counts.
    print(f"Checks: {result.testsRun}, Failures: {len(result.failures)}, Errors: {len(result.errors)}")
    sys.exit(not result.wasSuccessful())
