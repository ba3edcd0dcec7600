"""People's tunes in one form: whole phrases of four bars, in letters above the tonic."""
import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from pathlib import Path
from typing import NamedTuple

from abc_tunes import NATURALS, Melody, read_book

BEAT = 48  # ticks
LETTERS = [0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6]  # by semitone
MODES = {0: "major", 4: "mixolydian", 1: "dorian", 5: "minor"}  # by the degree of the major scale that is the tonic
# A meter, as the one that it is written out in, and how many times as long its notes become.
METERS = {"4/4": ("4/4", 1), "2/4": ("4/4", 2), "3/4": ("3/4", 1), "3/8": ("3/4", 2), "6/8": ("6/8", 1),
          "9/8": ("9/8", 1)}
MOST_BARS = 32


class Note(NamedTuple):
    at: int
    length: int
    height: int  # in letters above the tonic


@dataclass
class Tune:
    book: str
    is_song: bool
    meter: str
    mode: str
    bars: list[list[Note]]  # a note's time counts from its bar line
    roots: list[int] = field(default_factory=list)  # the degree of the chord in each half of each bar


def bar_length(meter: str) -> int:
    return int(Fraction(meter) * 4 * BEAT)


def halfway(meter: str) -> int:
    return bar_length(meter) * 2 // 3 if meter in ("3/4", "9/8") else bar_length(meter) // 2


def into_bars(notes: list[Note], meter: str) -> list[list[Note]]:
    length = bar_length(meter)
    bars: list[list[Note]] = [[] for _ in range((notes[-1].at + notes[-1].length - 1) // length + 1)]
    for note in notes:
        if note.at >= 0:
            bars[note.at // length].append(note._replace(at=note.at % length))
    return bars


def without_repeats(bars: list[list[Note]]) -> list[list[Note]]:
    """A part of eight bars that is played twice is kept once, with its second ending."""
    parts = [bars[i:i + 8] for i in range(0, len(bars), 8)]
    return [bar for part, after in zip(parts, parts[1:] + [[]]) if part[:6] != after[:6] for bar in part]


def find_tonic(bars: list[list[Note]], major: int) -> int | None:
    """The letter on which a tune ends, or else its key signature's, if enough bars start on that letter's triad."""
    starts = [bar[0].height for bar in bars if bar]
    finals = [note.height for note in bars[-1] if note.length >= BEAT] or [note.height for note in bars[-1][-1:]]
    for letter, least in [(final, 0.45 if final % 7 == major else 0.6) for final in reversed(finals)] + [(major, 0.65)]:
        fit = sum((start - letter) % 7 in (0, 2, 4) for start in starts) / len(starts)
        if (letter - major) % 7 in MODES and fit >= least:
            return letter % 7
    return None


def place_notes(melody: Melody) -> list[Note]:
    """A pickup goes at the end of the bar before it, whether or not that left room. A miscounted tune has no notes."""
    meter, stretch = METERS[melody.meter]
    whole = bar_length(meter)
    notes: list[Note] = []
    bars, faults, last = 0, 0, whole // 2
    for bar in melody.bars:
        lengths = [round(written.length * stretch * BEAT) for written in bar]
        length = sum(lengths)
        pickup = length < whole // 2 or length == last == whole // 2
        at = bars * whole - (length if pickup else 0)
        faults += length > whole + 2 or (last < whole - 2 and last > whole // 2 and bars % 4 != 0)
        bars, last = bars + (not pickup), length
        notes = [note._replace(length=min(note.length, at - note.at)) for note in notes if note.at < at]
        for written, ticks in zip(bar, lengths):
            if written.tied and notes:
                notes[-1] = notes[-1]._replace(length=notes[-1].length + ticks)
            elif written.letter is not None and ticks:
                notes.append(Note(at, ticks, written.letter))
            at += ticks
    return notes if faults <= 2 and bars >= 8 else []


def from_melody(melody: Melody, book: str, is_song: bool) -> Tune | None:
    """None for a tune that is miscounted, that is chromatic, or whose key is unclear."""
    notes = place_notes(melody) if melody.meter in METERS else []
    major = melody.sharps * 4 % 7
    accidentals = [(note.key - melody.sharps * 7) % 12 != NATURALS[(note.letter - major) % 7]
                   for bar in melody.bars for note in bar if note.letter is not None]
    if not notes or sum(accidentals) > 0.06 * len(accidentals):
        return None
    meter = METERS[melody.meter][0]
    bars = into_bars(notes, meter)
    tonic = find_tonic(bars, major) if len(bars) % 4 == 0 else None
    if tonic is None:
        return None
    bars = [[note._replace(height=note.height - tonic) for note in bar] for bar in without_repeats(bars)]
    return Tune(book, is_song, meter, MODES[(tonic - major) % 7], bars[:MOST_BARS])


def read_books(corpus: Path) -> Iterator[Tune]:
    for book in "oneills1850", "ryansMammoth", "airdsAirs":
        for path in sorted((corpus / book).glob("*.abc")):
            is_song = book == "oneills1850" and int(path.name[:4]) <= 700  # its airs come first
            for melody in read_book(path.read_text(encoding="latin-1")):
                tune = from_melody(melody, book, is_song or METERS.get(melody.meter, [""])[0] == "3/4")
                if tune:
                    yield tune


def root_at(chords: list[tuple[float, list[int]]], beat: float) -> int:
    tones = ([tones for start, tones in chords if start <= beat + 0.01] or [[0]])[-1]
    roots = [t for t in tones if (t + 7) % 12 in tones and {(t + 3) % 12, (t + 4) % 12} & set(tones)]
    return LETTERS[(roots or tones)[0]]


def read_nottingham(path: Path) -> Iterator[Tune]:
    """Each line is {"set": name, "meter": "6/8", "minor": false, "notes": [[beat, beats, semitones above the tonic]],
    "chords": [[beat, [pitch classes]]]}."""
    for line in map(json.loads, path.read_text().splitlines()):
        meter, stretch = METERS[line["meter"]]
        notes = [Note(round(at * stretch * BEAT), round(beats * stretch * BEAT), key // 12 * 7 + LETTERS[key % 12])
                 for at, beats, key in line["notes"]]
        bars = into_bars(notes, meter)
        if len(bars) % 4 == 0 and line["chords"]:
            roots = [root_at(line["chords"], (bar * bar_length(meter) + into) / stretch / BEAT)
                     for bar in range(min(len(bars), MOST_BARS)) for into in (0, halfway(meter))]
            yield Tune("nottingham", meter == "3/4" or line["set"] == "xmas", meter,
                       "minor" if line["minor"] else "major", bars[:MOST_BARS], roots)
