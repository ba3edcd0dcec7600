"""Describes each note of people's tunes as the composer would, by way of examples.c."""
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from analysis import Development, derive, final_of
from tunes import Tune, halfway

SCALES = {"major": [0, 2, 4, 5, 7, 9, 11], "mixolydian": [0, 2, 4, 5, 7, 9, 10], "dorian": [0, 2, 3, 5, 7, 9, 10],
          "minor": [0, 2, 3, 5, 7, 8, 10]}
REPERTOIRES = {"nottingham": 0, "oneills1850": 1, "ryansMammoth": 1, "airdsAirs": 2}  # and 3 for airs
TARGETS = 50
WIDEST_COMPASS = 16  # in letters


class Examples(NamedTuple):
    """A row for each note that is no copy of an earlier one. Heights are in letters."""
    rows: int  # of weights
    tune: np.ndarray
    last: np.ndarray  # the height of the note before
    root: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray
    height: np.ndarray
    targets: np.ndarray  # counted from `last`
    facts: np.ndarray


def two_parts(tune: Tune) -> Iterator[Tune]:
    """The composer's tunes have two parts of eight bars, so each later part is put after the first."""
    for start in range(8, len(tune.bars) - 7, 8):
        bars = tune.bars[:8] + tune.bars[start:start + 8]
        pair = replace(tune, bars=bars, roots=tune.roots[:16] + tune.roots[2 * start:2 * start + 16])
        final = final_of(pair, 15)
        bars[15] = bars[15] if final is None else bars[15][:final + 1]
        heights = heights_of(pair)
        if 5 <= np.ptp(heights) <= WIDEST_COMPASS and bars[8:14] != bars[:6]:
            tonic = min(heights) // 7 * 7
            yield replace(pair, bars=[[note._replace(height=note.height - tonic) for note in bar] for bar in bars])


def heights_of(tune: Tune) -> list[int]:
    return [note.height for bar in tune.bars for note in bar]


def measure_taste(tune: Tune) -> list[float]:
    """Its shares of leaps, of repeated notes, and of notes of the pentatonic scale."""
    heights = np.array(heights_of(tune))
    sizes = abs(np.diff(heights))
    gaps = (3, 6) if SCALES[tune.mode][2] == 4 else (1, 5)
    return [np.mean(np.clip(sizes[sizes > 0] - 1, 0, 2)), np.mean(sizes == 0), np.mean(~np.isin(heights % 7, gaps))]


def encode(tune: Tune, taste: list[int]) -> list[int]:
    """In the order in which examples.c reads."""
    derivations = [derive(tune, number) for number in range(16)]
    letters: list[int] = []
    for development, model in derivations[::4]:
        returns = development in (Development.REPEAT, Development.NEW_END)
        letters.append(letters[model // 4] if returns else len(set(letters)))
    heights = heights_of(tune)
    repertoire = 3 if tune.is_song and tune.book != "nottingham" else REPERTOIRES[tune.book]
    words = [*SCALES[tune.mode], *map(int, tune.meter.split("/")), min(heights), max(heights), *letters, repertoire,
             *taste]
    for number, (bar, (development, model)) in enumerate(zip(tune.bars, derivations)):
        words += [*tune.roots[2 * number:2 * number + 2], development, model, len(bar)]
        first = sum(map(len, tune.bars[:model]))
        for i, note in enumerate(bar):
            copied = development == Development.REPEAT or (development == Development.NEW_END
                                                           and note.at < halfway(tune.meter))
            words += [*note, i == final_of(tune, number), first + i if copied else -1]
    return words


def describe(tunes: list[Tune], program: str) -> Examples:
    pairs = [(number, i, pair) for number, tune in enumerate(tunes) for i, pair in enumerate(two_parts(tune))]
    tastes = np.array([measure_taste(pair) for _, _, pair in pairs])
    levels = (tastes[:, None] > np.quantile(tastes, [0.25, 0.5, 0.75], axis=0)).sum(axis=1)
    words = np.concatenate([encode(pair, level) for (_, _, pair), level in zip(pairs, levels)]).astype(np.int32)
    output = np.frombuffer(subprocess.run([program], input=words.tobytes(), stdout=subprocess.PIPE, check=True).stdout,
                           np.int16)
    table = output.reshape(-1, 9 + TARGETS + output[0])
    number, nth = np.array([pair[:2] for pair in pairs])[table[:, 2]].T
    kept = ((nth == 0) | (table[:, 3] >= 8)) & (abs(table[:, 8] - table[:, 4]) <= 7)  # each first part counts once
    table = table[kept]
    return Examples(int(output[1]), number[kept], table[:, 4], table[:, 5], table[:, 6], table[:, 7], table[:, 8],
                    table[:, 9:9 + TARGETS], table[:, 9 + TARGETS:])
