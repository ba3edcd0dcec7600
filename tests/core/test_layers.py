"""The code's structure: what each folder may use, and that no two files call each other.

Includes are read from the sources, types from Universal Ctags, and calls from the object files.
Usage: test_layers.py SOURCE_FOLDER BUILD_FOLDER
"""
import collections
import json
import os
import pathlib
import re
import subprocess
import sys
import tempfile
import unittest

SOURCE, BUILD = (pathlib.Path(path).resolve() for path in sys.argv[1:3])

STANDARD = ("ctype.h errno.h float.h inttypes.h limits.h math.h stdalign.h stdarg.h stdbool.h stddef.h stdint.h "
            "stdio.h stdlib.h string.h").split()
ANY = None

# For each folder: the other folders of lib/ that it may include, and its headers beyond the public and STANDARD ones.
LAYERS = {
    "lib/include": ("", ""),
    "lib/base": ("platform", "stdatomic.h"),
    "lib/platform": ("", "sndfile.h mpg123.h vorbis/vorbisfile.h"),
    "lib/platform/posix": ("", ANY),
    "lib/platform/win32": ("", ANY),
    "lib/theory": ("base", "scales.def"),
    "lib/compose": ("base theory", ""),
    "lib/song": ("base platform theory compose", "stdatomic.h"),
    "lib/load": ("base platform theory compose song", "yaml.h"),
    "lib/command": ("base platform theory song load", "stdatomic.h"),
    "lib/perform": ("base theory compose song command", ""),
    "lib/save": ("base platform theory song load command perform", ""),
    "lib/midi": ("base theory", ""),
    "lib/audio": ("base platform", "stdatomic.h fluidsynth.h soxr.h"),
    "lib/engine": ("base platform theory compose song load command perform save audio", "stdatomic.h"),
    "lib/player": ("base platform midi audio engine", "stdatomic.h rtmidi_c.h alsa/asoundlib.h alloca.h"),
    "lib/player/drivers": ("base platform", ANY),
    "lib/export": ("base platform song midi audio engine", "sndfile.h"),
    "lib/import": ("base platform theory compose song load midi", "yaml.h"),
    "lib/serve": ("", ANY),  # a library of its own, on the public headers
    "cli": ("", ANY),
}

# Pointers to the structs of higher layers, which their holders carry and never follow.
OPAQUE_POINTERS = {"LoadedSong.deck", "LoadedSong.mixer", "LoadedSong.snapshots"}


def layer_of(path):
    return max((layer for layer in LAYERS if path.startswith(layer + "/")), key=len)


def may_use(path, other):
    """Whether one source file may use what another defines."""
    if other.startswith("lib/include/") or path.startswith("cli/") and other.startswith("cli/"):
        return True
    folder = "/".join(other.split("/")[:2])
    return path.startswith(folder + "/") or folder in ["lib/" + name for name in LAYERS[layer_of(path)][0].split()]


def wrong_includes(root, paths):
    for path in paths:
        for header in re.findall(r'^\s*#\s*include\s*[<"](.*?)[>"]', (root / path).read_text("utf-8"), re.M):
            places = (os.path.normpath(f"{folder}/{header}") for folder in
                      (os.path.dirname(path), "lib", "lib/include", "cli"))
            found = next((place for place in places if (root / place).is_file()), None)
            outside = LAYERS[layer_of(path)][1]
            if not (may_use(path, found) if found else outside is ANY or header in STANDARD + outside.split()):
                yield f"{path} includes {header}"


def read_tags(root, paths):
    command = ["ctags-universal", "--output-format=json", "--language-force=C", "--kinds-C=gmstu",
               "--extras=-{anonymous}", "-f-"]
    output = subprocess.run(command + paths, cwd=root, check=True, capture_output=True, text=True).stdout
    return [json.loads(line) for line in output.splitlines()]


def repeated_types(tags):
    """A struct's typedef may be in a header, and its body in another file."""
    files = collections.defaultdict(set)
    for tag in tags:
        is_alias = tag["kind"] == "typedef" and tag.get("typeref", "").partition(":")[2] == tag["name"]
        if tag["kind"] != "member" and not is_alias:
            files[tag["name"]].add(tag["path"])
    return [f"{name} is defined in {' and '.join(sorted(paths))}" for name, paths in files.items() if len(paths) > 1]


def members(tags):
    """The file, the name as STRUCT.MEMBER, and the words of the type of each."""
    return [(tag["path"], f"{tag.get('scope')}.{tag['name']}", re.findall(r"\w+", tag.get("typeref", "")))
            for tag in tags if tag["kind"] == "member"]


def upward_pointers(tags):
    homes = {tag["name"]: tag["path"] for tag in tags if tag["kind"] == "struct" and not tag["name"].startswith("Wend")}
    return {name for path, name, words in members(tags) for word in words
            if word in homes and not may_use(path, homes[word])}


def atomics_in_songs(tags):
    return {name for path, name, words in members(tags)
            if path.startswith("lib/song/") and any("atomic" in word.lower() for word in words)}


def read_calls():
    """For each compiled file of lib/ and cli/, the others whose functions or data it uses."""
    homes, needs = {}, collections.defaultdict(set)
    for entry in json.loads((BUILD / "compile_commands.json").read_text("utf-8")):
        path = os.path.relpath(os.path.join(entry["directory"], entry["file"]), SOURCE)
        built = pathlib.Path(entry["directory"], entry["output"])
        if path.startswith(("lib/", "cli/")) and built.parent.parent.name in ("lib", "serve", "cli") and built.exists():
            symbols = subprocess.run(["nm", "-gP", built], check=True, capture_output=True, text=True).stdout
            for name, kind, *_ in map(str.split, symbols.splitlines()):
                if kind == "U":
                    needs[path].add(name)
                elif kind in "TDRB":
                    homes[name] = path
    return {path: {homes[name] for name in names if name in homes} for path, names in needs.items()}


def circles(calls):
    """The groups of files in which each reaches every other."""
    reach = {}
    for start in calls:
        seen, waiting = set(), [start]
        while waiting:
            new = calls.get(waiting.pop(), set()) - seen
            seen |= new
            waiting += new
        reach[start] = seen
    groups = {" ".join(sorted(other for other in seen if path in reach.get(other, ()))) for path, seen in reach.items()}
    return sorted(groups - {""})


class Wend(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.paths = [path.relative_to(SOURCE).as_posix() for top in ("lib", "cli")
                     for path in sorted((SOURCE / top).rglob("*.[ch]"))]
        cls.tags = read_tags(SOURCE, cls.paths)
        assert len(cls.paths) > 100 and len(cls.tags) > 1000

    def test_each_folder_includes_only_what_it_may(self):
        self.assertEqual(list(wrong_includes(SOURCE, self.paths)), [])

    def test_no_type_name_is_defined_twice(self):
        self.assertEqual(repeated_types(self.tags), [])

    def test_no_struct_points_to_one_of_a_higher_layer(self):
        self.assertEqual(upward_pointers(self.tags), OPAQUE_POINTERS)

    def test_a_song_changes_only_in_its_reference_count(self):
        self.assertEqual(atomics_in_songs(self.tags), {"CountedSong.references"})

    def test_no_files_call_each_other(self):
        calls = read_calls()
        self.assertIn("lib/base/arena.c", calls["lib/song/song.c"])
        self.assertEqual(circles(calls), [])


class Mistakes(unittest.TestCase):
    """Each check finds what it is for."""

    FILES = {
        "lib/base/a.h": "#include <sndfile.h>\ntypedef struct { int a; } Reader;\n",
        "lib/song/b.h": "struct Clip { struct Deck *deck; _Atomic int n; atomic_bool b; };\ntypedef int Reader;\n",
        "lib/perform/c.h": '#include "song/b.h"\n#include <unistd.h>\nstruct Deck { struct Clip *clip; };\n',
        "lib/audio/d.h": '#include "../song/b.h"\n',
        "cli/e.h": '#include "base/a.h"\n#include <unistd.h>\n',
    }

    def test_in_sources(self):
        with tempfile.TemporaryDirectory() as folder:
            root = pathlib.Path(folder)
            for path, text in self.FILES.items():
                (root / path).parent.mkdir(parents=True)
                (root / path).write_text(text)
            self.assertEqual(list(wrong_includes(root, self.FILES)),
                             ["lib/base/a.h includes sndfile.h", "lib/perform/c.h includes unistd.h",
                              "lib/audio/d.h includes ../song/b.h", "cli/e.h includes base/a.h"])
            tags = read_tags(root, list(self.FILES))
        self.assertEqual(repeated_types(tags), ["Reader is defined in lib/base/a.h and lib/song/b.h"])
        self.assertEqual(upward_pointers(tags), {"Clip.deck"})
        self.assertEqual(atomics_in_songs(tags), {"Clip.n", "Clip.b"})

    def test_in_calls(self):
        self.assertEqual(circles({"a": {"b"}, "b": {"c", "d"}, "c": {"a"}, "e": {"a"}}), ["a b c"])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
