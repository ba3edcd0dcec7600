#!/usr/bin/env python3
"""Exports the demo with Godot's editor, deletes the project, and plays the exported game headless.

Usage: GODOT=PROGRAM test_godot.py BUNDLE [TEST...], from the project's root. What the game does is in godot/checks.gd.
"""
import array
import cmath
import json
import math
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).parent
BUNDLE = Path(sys.argv.pop(1)).resolve()
GODOT = os.environ["GODOT"]
WEND = Path("build/cli/wend").resolve()
SCRATCH = tempfile.TemporaryDirectory()
GAME = Path(SCRATCH.name, "game")
LOADER = Path(SCRATCH.name, "load_dll.exe")
ENVIRONMENT = {**os.environ, **{f"XDG_{kind}_HOME": SCRATCH.name for kind in ("DATA", "CONFIG", "CACHE")}}

# The editor's own program stands in for Linux's export template, and load_dll.c for that of Windows.
PRESETS = f"""[preset.0]
name="Linux"
platform="Linux"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter="*/draft.yaml"

[preset.0.options]
custom_template/release={json.dumps(GODOT)}
binary_format/architecture="x86_64"

[preset.1]
name="Windows"
platform="Windows Desktop"
runnable=true
export_filter="all_resources"
include_filter=""
exclude_filter=""

[preset.1.options]
custom_template/release={json.dumps(str(LOADER))}
binary_format/architecture="x86_64"
application/modify_resources=false
"""
DRONE = """params: {danger: 0, alarm: false, mood: [light, dark]}
tempo: 120
tracks: {pad: {steps: A4, rate: 8 bars, instrument: drawbar organ}}
"""
FILES = {
    "export_presets.cfg": PRESETS,
    "secrets.yaml": "password: none\n",
    "songs/broken.yaml": "tracks:\n  lead: {rate: soon}\n",
    "songs/draft.yaml": DRONE,
    "songs/drone.yaml": DRONE,
    "songs/clicks.yaml": "title: Clicks\ntempo: 90\ntracks: {click: {drums: {claves: x}, rate: 1/4}}\n",
    "songs/é/wide.scl": "Its first step is at 500 Hz\n2\n25/22\n2/1\n",
    "songs/é/files.script": "2 load ../next.json now\n4 end now\n",
    "songs/é/1480.mp3.import": '[remap]\nimporter="skip"\n',
    "songs/é/784.wav.import": '[remap]\nimporter="keep"\n',
    "songs/next.json": '{"tempo": 60, "scale": "A é/wide.scl", "tracks": {"a": {"steps": "1", "instrument": "flute"}}}',
    "songs/é/files.yaml": """tempo: 60
soundfont: ../font.sf2
tracks:
  wav: {audio: 440.wav, bpm: none}
  ogg: {audio: 660.ogg, bpm: none, stream: true}
  flac: {audio: 990.flac, bpm: none}
  kept: {audio: 784.wav, bpm: none}
  mp3: {audio: 1480.mp3, bpm: none}
""",
}
RECORDINGS = {"440.wav": "A4", "660.ogg": "E5", "784.wav": "G5", "990.flac": "B5", "1480.mp3": "F#6"}


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, timeout=600, env=ENVIRONMENT, **options)
    assert result.returncode == 0, f"{command} gave {result.returncode}:\n{result.stdout}{result.stderr}"
    return result


def setUpModule():
    global EXPORT_LOG
    project = Path(SCRATCH.name, "project")
    shutil.copytree(BUNDLE, project)
    shutil.copy(HERE / "godot/checks.gd", project)
    lines = re.search(r"```gdscript\n(.*?)```", Path("docs/godot.md").read_text(encoding="utf-8"), re.S)[1]
    assert len(lines.splitlines()) == 5
    for name, text in {**FILES, "manual.gd": lines}.items():
        (project / name).parent.mkdir(parents=True, exist_ok=True)
        (project / name).write_text(text, encoding="utf-8")
    for name, note in RECORDINGS.items():
        run(WEND, "render", f"{note} _ _ _ _ _ _ _", "--instrument", "flute", "--soundfont", "builtin",
            "-o", project / "songs/é" / name)
    shutil.copy(next(Path("build/soundfonts").glob("*.sf2")), project / "songs/font.sf2")
    GAME.mkdir()
    result = run(GODOT, "--headless", "--path", project, "--export-release", "Linux", GAME / "walk.x86_64")
    EXPORT_LOG = result.stdout + result.stderr
    shutil.rmtree(project)


class Run:
    """What a function of checks.gd found, printed and played."""

    def __init__(self, name, quiet=True):
        sound = Path(SCRATCH.name, "sound")
        result = run(GAME / "walk.x86_64", "--headless", "-s", "res://checks.gd", "--", name, sound, cwd="/")
        assert not (quiet and result.stderr), result.stderr
        self.output, self.errors = result.stdout, result.stderr
        self.found = json.loads(re.search(r"(?m)^found (.*)", result.stdout)[1])
        self.rate = self.found["rate"]
        self.left = array.array("f", sound.read_bytes())[::2]
        self.start = next((i for i, sample in enumerate(self.left) if abs(sample) > 1e-4), 0) / self.rate

    def events(self, kind):
        return [event for event in self.found["events"] if event["type"] == kind]

    def samples(self, start, seconds):
        samples = self.left[int(start * self.rate):int((start + seconds) * self.rate)]
        assert len(samples) > 0.99 * seconds * self.rate, "the sound is too short"
        return samples

    def level(self, start, seconds):
        samples = self.samples(start, seconds)
        return math.sqrt(sum(sample * sample for sample in samples) / len(samples))

    def strength(self, hz, start, seconds):
        samples = self.samples(start, seconds)
        return abs(sum(sample * math.sin(math.pi * i / len(samples)) ** 2
                       * cmath.exp(2j * math.pi * hz * i / self.rate) for i, sample in enumerate(samples)))

    def has_pitch(self, hz, start, seconds=0.2):
        """Whether it is stronger there than a semitone to either side."""
        below, at, above = (self.strength(hz * 2 ** (step / 12), start, seconds) for step in (-1, 0, 1))
        return at > 2 * max(below, above)


class ExportedGame(unittest.TestCase):
    def test_the_demo_walks_and_its_melody_is_in_the_sound(self):
        game = Run("demo")
        self.assertEqual([event["place"] for event in game.events("arrive")][:3], ["yard", "tower", "hall"])
        self.assertRegex(game.found["verdict"], "perfect .* level 3")
        melody = [note for note in game.events("note") if note["track"] == "melody"][:16]
        self.assertEqual([note["step"] for note in melody][:6], [3, 2, 3, 0, 1, 2])
        self.assertEqual([note for note in melody if not game.has_pitch(note["hz"], game.start + note["seconds"])], [])
        peak, level = max(map(abs, game.left)), game.level(game.start, 5)
        self.assertTrue(0.01 < level and peak < 1)
        print(f"The demo: {len(melody)} notes found, {20 * math.log10(level):.1f} dBFS, peak {peak:.2f}")

    def test_the_five_lines_of_the_manual(self):
        game = Run("manual")
        self.assertEqual(re.findall(r"(?m)^beat (.*)", game.output)[:5], ["1", "2", "3", "4", "1"])
        self.assertGreater(game.level(game.start, 2), 0.005)

    def test_signals_and_taps_allow_for_latency(self):
        game = Run("latency")
        delays = [beat["captured"] - game.start - beat["seconds"] for beat in game.events("beat")]
        self.assertGreater(len(delays), 4)
        # The capture runs ahead of the speakers by up to one of the driver's blocks.
        self.assertTrue(0.39 < min(delays) < 0.55, delays)
        errors = [judge["error_ms"] for judge in game.events("judge") if judge["error_ms"] is not None]
        self.assertLess(statistics.median(map(abs, errors)), 30, errors)
        print(f"A tap sent from beat_heard is judged {min(errors):.0f} to {max(errors):.0f} ms late")

    def test_each_kind_of_file_is_in_the_pack(self):
        game = Run("files")
        self.assertEqual([game.found[key] for key in ("prepared", "scheduled", "imported", "unrelated", "excluded")],
                         [0, 0, "AudioStreamWAV", False, False])
        for name in RECORDINGS:
            self.assertTrue(game.has_pitch(int(Path(name).stem), game.start + 1), name)
        self.assertEqual(round(game.events("note")[0]["hz"]), 500)
        self.assertTrue(game.has_pitch(500, game.start + 2.4))
        self.assertEqual(len(game.events("end")), 1)

    def test_the_export_names_a_broken_song(self):
        self.assertRegex(EXPORT_LOG, r"res://songs/broken.yaml:2:\d+: ")
        self.assertNotIn("secrets.yaml", EXPORT_LOG)

    def test_libraries_and_notices_are_beside_the_game(self):
        self.assertLessEqual({path.name for path in BUNDLE.glob("addons/wend/linux/[!.]*")},
                             {path.name for path in GAME.iterdir()})
        self.assertTrue(list(GAME.glob("libfluidsynth.so*")))
        self.assertIn("LGPL", (GAME / "wend-notices/README.txt").read_text())

    def test_pause_and_trim(self):
        game = Run("pause")
        found = game.found
        self.assertEqual((found["events_in_pause"], found["refused"], found["danger"]), (0, 0, [0.3, 1]))
        self.assertEqual(found["beats_in_pause"], sorted(found["beats_in_pause"]))
        self.assertLess(found["beats_in_pause"][-1] - found["beats_in_pause"][0], 0.25)
        self.assertEqual(game.level(found["paused_at"], 0.9), 0)
        self.assertEqual([beat["beat"] for beat in game.events("beat")][:5], [0, 1, 2, 3, 4])
        self.assertAlmostEqual(game.level(game.start + 0.3, 0.6) / game.level(found["resumed_at"] + 0.5, 0.6), 0.25,
                               delta=0.05)
        self.assertLess(game.level(found["replayed_at"], 0.9), 1e-4)

    def test_a_save_is_restored_in_a_new_performance(self):
        found = Run("saves").found
        self.assertEqual((found["restored"], found["params"]), (0, ["dark", True, True]))
        self.assertEqual((found["after"]["bar"], found["after"]["scale"]), (2, "D minor"))
        self.assertAlmostEqual(found["before"]["beat"], 2 * found["before"]["seconds"], places=3)

    def test_a_tune_is_the_programs_and_gives_way_to_a_song(self):
        game = Run("tunes")
        expected = map(json.loads, run(WEND, "notes", "--tune", "jig", "--seed", "7", "--json").stdout.splitlines())
        self.assertEqual([json.loads(note["json"]) for note in game.events("note")][:12],
                         [event for event in expected if event["type"] == "note"][:12])
        self.assertEqual([event["title"] for event in game.events("load")], ["Clicks"])

    def test_a_plain_player_with_a_start_and_a_pitch_scale(self):
        game = Run("other_player")
        beats = game.events("beat")
        self.assertEqual((beats[0]["bar"], beats[-1]["beat"], game.found["sent"]), (3, 6, 0))
        self.assertAlmostEqual(game.found["position"], 4, delta=0.01)
        self.assertTrue(game.has_pitch(880, game.start + 0.3))
        self.assertLess(game.strength(440, game.start + 0.3, 0.2), game.strength(880, game.start + 0.3, 0.2))

    def test_mistakes_are_explained_and_stop_nothing(self):
        game = Run("mistakes", quiet=False)
        self.assertEqual((game.found["played"], game.found["survived"]), (False, True))
        self.assertEqual(game.found["errors"], [31, 31, 31, 12, 43, 43, 31, 43, 43])
        for text in ("user://wrong.yaml:2:10: ", "Call play() first", "res://nowhere.yaml", "'danger'"):
            self.assertIn(text, game.errors)


class Windows(unittest.TestCase):
    def test_the_exported_dll_loads_under_wine(self):
        project, game = Path(SCRATCH.name, "for-windows"), Path(SCRATCH.name, "windows")
        shutil.copytree(BUNDLE, project)
        (project / "export_presets.cfg").write_text(PRESETS)
        run("x86_64-w64-mingw32-gcc-posix", "-o", LOADER, HERE / "godot/load_dll.c")
        game.mkdir()
        run(GODOT, "--headless", "--path", project, "--export-release", "Windows", game / "walk.exe")
        self.assertTrue((game / "wend-notices/README.txt").exists())
        # Wine's server outlives the program, and would keep a pipe open.
        subprocess.run(["wine", game / "walk.exe", game / "wend_godot.dll"], check=True, timeout=600,
                       stderr=subprocess.DEVNULL)


if __name__ == "__main__":
    unittest.main()
