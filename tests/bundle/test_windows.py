#!/usr/bin/env python3
"""A copy of the Windows bundle under Wine, in a folder with accents. Usage: test_windows.py BUNDLE [TEST...]"""
import array
import json
import os
import pathlib
import re
import shutil
import signal
import subprocess
import sys
import unittest

HERE = pathlib.Path(__file__).resolve().parent
BUNDLE = pathlib.Path(sys.argv.pop(1)).resolve()
os.environ["WEND"] = str(BUNDLE / "wend.exe")
sys.path.insert(0, str(HERE.parent / "player"))
sys.dont_write_bytecode = True
from desktop import PATIENCE, Desktop, until  # noqa: E402

CC = "x86_64-w64-mingw32-gcc-posix"
SONG = "tracks: {flûte: {steps: 0 2 4}}\n"


class Windows(Desktop):
    def setUp(self):
        super().setUp()
        self.environment.update({name: value for name, value in os.environ.items() if name.startswith(("WINE", "LC_"))})
        self.bundle = shutil.copytree(BUNDLE, self.folder / "Mes jeux/Wend é")
        self.exe = str(self.bundle / "wend.exe")

    def run_exe(self, *words, status=0):
        result = subprocess.run(["wine", *words], env=self.environment, cwd=self.folder, timeout=PATIENCE,
                                stdin=subprocess.DEVNULL, capture_output=True)
        self.assertEqual(result.returncode, status, result.stderr)
        return (result.stdout + result.stderr).decode()

    def wend(self, *words, status=0):
        output = self.run_exe(self.exe, *words, status=status)
        self.assertNotIn("\r", output)
        return output

    def play(self, *words):
        return self.start("wine", self.exe, "play", *words)

    def notes(self, *words):
        lines = self.wend("notes", *words, "--json", "--bars", "2").splitlines()
        return [event["key"] for event in map(json.loads, lines) if event["type"] == "note"]

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, "utf-8")

    def add_midi_ports(self):
        subprocess.run([CC, "-shared", "-o", self.bundle / "winmm.dll", HERE / "winmm.c"], check=True)
        self.environment["WINEDLLOVERRIDES"] += ";winmm=n"

    def test_a_game_links_the_dll_and_plays_every_format(self):
        for library in "libwend.dll.a", "wend.lib":
            subprocess.run([CC, "-O1", "-o", "game.exe", HERE / "check_sound.c", "-Iinclude", f"lib/{library}"],
                           cwd=self.bundle, check=True)
            self.run_exe(self.bundle / "game.exe")
        self.assertTrue((self.folder / "flûte.ogg").is_file())

    def test_paths_have_accents_and_backslashes(self):
        self.write("Música/歌.yaml", SONG)
        self.write("Música/boucle.yaml", "tracks: {a: {audio: pistes\\été\\flûte.flac}}\n")
        whole = "Z:" + str(self.folder).replace("/", "\\")
        self.wend("render", "Música\\歌.yaml", "--bars", "1", "-o", "Música\\tout.flac",
                  "--stems", whole + "\\Música\\pistes\\été")
        self.assertIn("boucle.yaml", self.wend("check", whole + "\\Música/boucle.yaml"))
        for _ in range(2):  # the second replaces the first
            self.wend("render", "Música\\boucle.yaml", "--bars", "1", "-o", "Música\\€.mp3")
        self.assertEqual(sorted(os.listdir(self.folder / "Música")),
                         ["boucle.yaml", "pistes", "tout.flac", "€.mp3", "歌.yaml"])
        self.assertIn("Música\\où.yaml: No such file", self.wend("check", "Música\\où.yaml", status=1))

    def test_a_path_may_be_longer_than_260_characters(self):
        folder = "/".join(["long" * 20] * 4)
        self.write(f"{folder}/song.yaml", SONG)
        self.wend("render", f"{folder}/song.yaml", "--bars", "1", "-o", f"{folder}/a.mid")
        self.assertEqual((self.folder / folder / "a.mid").read_bytes()[:4], b"MThd")

    def test_compose_and_import_write_songs_with_the_same_notes(self):
        self.wend("compose", "jig", "--seed", "7", "-o", ".\\gigue é.yaml")
        self.assertEqual(sorted(self.notes("gigue é.yaml")), sorted(self.notes("--tune", "jig", "--seed", "7")))
        self.wend("render", "0 2 4 7", "-o", "é.mid")
        self.wend("import", "é.mid", "-o", "é.yaml")
        self.assertEqual(self.notes("é.yaml")[:4], [60, 64, 67, 72])

    def test_ctrl_c_cancels_a_render_and_leaves_the_old_file(self):
        self.write("out/a.ogg", "precious")
        render = self.start("wine", self.exe, "render", "0 2 4", "--bars", "20000", "-o", "out\\a.ogg")
        until(lambda: len(os.listdir(self.folder / "out")) == 2, "the temporary file")
        render.send_signal(signal.SIGINT)
        self.assertNotEqual(render.wait(PATIENCE), 0)
        self.assertIn("cancelled", render.text())
        self.assertEqual([path.read_text() for path in (self.folder / "out").iterdir()], ["precious"])

    def test_a_port_plays_takes_commands_and_ends_its_notes_at_ctrl_c(self):
        self.add_midi_ports()
        self.assertIn("Synthé", self.wend("ports"))
        self.write("é.yaml", SONG)
        play = self.play("é.yaml", "--port", "Synthé", "--watch", "--record", "prise é.script")
        play.await_text("midi 90 67")
        play.send("octave flûte 5\r")
        play.await_text("midi 90 72")
        self.write("é.yaml", SONG.replace("0 2 4", "1 _ _ _"))
        play.await_text("midi 90 74")
        play.send_signal(signal.SIGINT)
        play.wait(PATIENCE)
        self.assertEqual(*(sorted(re.findall(rf"midi {status} (\d+)", play.text())) for status in ("90", "80")))
        self.assertRegex((self.folder / "prise é.script").read_bytes().decode(), r"(?s)octave flûte 5\n.* stop\n$")

    def test_a_key_on_an_input_is_a_tap(self):
        self.add_midi_ports()
        play = self.play("0 2 4", "--loop", "--port", "Synthé", "--in", "Keys", "--json")
        play.await_text('"tap')
        self.assertEqual(play.finish(), 0)

    def test_the_sound_card_plays_an_a(self):
        self.start("pulseaudio", "-n", "--exit-idle-time=-1", "-L", "module-native-protocol-unix",
                   "-L", "module-null-sink sink_name=card rate=48000")
        until(lambda: "card" in self.output("pactl", "list", "short", "sinks"), "PulseAudio")
        recorder = self.start("parec", "-d", "card.monitor", "--channels=1", "--rate=48000", "--format=s16le",
                              "--latency-msec=50")
        play = self.play("0 _ _ _", "--loop", "--scale", "A minor", "--instrument", "flute", "--soundfont", "builtin")
        play.await_text("playing on")

        def sounds_an_a():
            data = recorder.log.read_bytes()
            last = array.array("h", data[:len(data) // 2 * 2][-9600:])
            cycles = sum(a < 0 <= b for a, b in zip(last, last[1:]))
            return max(last, default=0) > 300 and 43 <= cycles <= 45
        until(sounds_an_a, "440 Hz")
        self.assertEqual(play.finish(), 0)


if __name__ == "__main__":
    unittest.main()
