"""examples/stems sounds as its comments say."""
import array
import cmath
import math
import os
import subprocess
import tempfile
import unittest
import wave
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD_ROOT"])
RATE = 48000
FIGHT_STARTS, FIGHT_ENDS = 9, 17  # bars


def frame_at(bar):
    fought = min(max(bar, FIGHT_STARTS), FIGHT_ENDS) - FIGHT_STARTS
    return round(RATE * 240 * ((bar - 1 - fought) / 100 + fought / 116))


def level(samples):
    return math.sqrt(sum(sample * sample for sample in samples) / len(samples))


def brightness(samples):
    return level([after - before for before, after in zip(samples, samples[1:])]) / level(samples)


def strongest(samples, frequencies):
    return max(frequencies, key=lambda hz: abs(sum(
        samples[i] * cmath.exp(-2j * math.pi * hz * i / RATE) for i in range(0, len(samples), 16))))


class Stems(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.tracks = {}
        with tempfile.TemporaryDirectory() as folder:
            cls.remarks = subprocess.run(
                [BUILD / "cli/wend", "render", BUILD / "examples/stems/score.yaml", "--soundfont", "builtin",
                 "--script", ROOT / "examples/stems/score.script", "--stems", folder],
                check=True, stderr=subprocess.PIPE, text=True).stderr
            for path in Path(folder).iterdir():
                with wave.open(str(path)) as file:
                    cls.tracks[path.stem] = array.array("h", file.readframes(file.getnframes()))[::2]

    def bars(self, track, start, end):
        return self.tracks[track][frame_at(start):frame_at(end)]

    def test_it_has_no_warning(self):
        self.assertNotIn("warning", self.remarks)

    def test_the_layers_follow_the_danger(self):
        for track, expected in {"pad": "xxxxxxxxxxxxxxxxxxxx", "figure": "xxxxxxxxxxxxxxxxxxxx",
                                "bass": "....xxxxxxxxxxxx....", "drums": "....xxxxxxxxxxxx....",
                                "horn": "...........xxxxx....", "strike": ".........x...x......"}.items():
            heard = "".join("x" if level(self.bars(track, bar, bar + 1)[::16]) > 100 else "." for bar in range(1, 21))
            self.assertEqual(heard, expected, track)

    def test_the_dive_is_dull(self):
        self.assertLess(brightness(self.bars("figure", 3.25, 4)), 0.8 * brightness(self.bars("figure", 19.25, 20)))

    def test_a_tail_rings_over_the_next_pass(self):
        self.assertGreater(level(self.bars("pad", 5, 5.01)), 3 * level(self.bars("pad", 1, 1.01)))

    def test_the_fight_is_faster_at_the_same_pitch(self):
        for bar in 5, 9:
            self.assertAlmostEqual(strongest(self.bars("bass", bar, bar + 0.1), range(60, 100)), 73.4, delta=1.5)
        for bar in 10, 11, 12:
            self.assertGreater(level(self.bars("drums", bar, bar + 0.005)),
                               5 * level(self.bars("drums", bar - 0.006, bar - 0.001)))

    def test_the_horn_leads_into_its_bar(self):
        self.assertEqual(level(self.bars("horn", 12, 12.74)), 0)
        self.assertGreater(level(self.bars("horn", 12.76, 13)), 500)

    def test_the_strike_ducks_the_rest(self):
        self.assertAlmostEqual(level(self.bars("bass", 10.3, 10.5)) / level(self.bars("bass", 14.3, 14.5)), 0.6,
                               delta=0.05)


if __name__ == "__main__":
    unittest.main()
