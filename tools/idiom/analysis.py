"""Works out what the composer would have planned for a tune: its chords, and which bars come from which."""
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from tunes import BEAT, Note, Tune, bar_length, halfway


class Development(IntEnum):
    """As in lib/compose/score.h."""
    NONE = 0
    REPEAT = 1
    VARIATION = 2
    NEW_END = 3
    SEQUENCE = 4


class Derivation(NamedTuple):
    development: Development
    model: int  # a bar


def describe_halves(tune: Tune) -> np.ndarray:
    """For each half bar: how long each degree sounds and which comes first, there and nearby, and its place."""
    halves = np.zeros((2 * len(tune.bars) + 2, 2, 7))
    for number, bar in enumerate(tune.bars):
        ends = [note.at for note in bar[1:]] + [bar_length(tune.meter)]
        for note, end in zip(bar, ends):
            for half, (start, stop) in enumerate(((0, halfway(tune.meter)), (halfway(tune.meter), ends[-1]))):
                sounds = max(min(end, stop) - max(note.at, start), 0)
                halves[2 * number + half + 1, :, note.height % 7] += sounds / (stop - start), note.at <= start < end
    flat = halves.reshape(len(halves), -1)
    index = np.arange(2 * len(tune.bars))
    return np.hstack([flat[index], flat[index + 1], flat[index + 2], flat[(index ^ 1) + 1], np.eye(16)[index % 16]])


def likeliest_path(scores: np.ndarray, changes: np.ndarray) -> list[int]:
    paths = [[root] for root in range(7)]
    totals = scores[0]
    for half in range(1, len(scores)):
        ways = totals[:, None] + changes[half % 2]
        paths = [paths[before] + [root] for root, before in enumerate(ways.argmax(axis=0))]
        totals = ways.max(axis=0) + scores[half]
    return paths[int(totals.argmax())]


def harmonize(tunes: list[Tune]) -> None:
    """Gives chords to the tunes that have none, as the others' would suggest."""
    known = [tune for tune in tunes if tune.roots]
    roots = np.concatenate([tune.roots for tune in known])
    model = LogisticRegression(max_iter=300).fit(np.vstack([describe_halves(tune) for tune in known]), roots)
    counts = np.ones((2, 7, 7))
    for tune in known:
        np.add.at(counts, (np.arange(1, len(tune.roots)) % 2, tune.roots[:-1], tune.roots[1:]), 1)
    changes = np.log(counts / counts.sum(axis=2, keepdims=True) / (counts.sum(axis=(0, 1)) / counts.sum())) / 2
    for tune in tunes:
        if not tune.roots:
            scores = np.full((2 * len(tune.bars), 7), -20.0)
            scores[:, model.classes_] = model.predict_log_proba(describe_halves(tune))
            tune.roots = likeliest_path(scores, changes)


def final_of(tune: Tune, number: int) -> int | None:
    """Which note of a bar closes its part on the tonic. Those after it are a pickup."""
    pulse = BEAT * 3 // 2 if tune.meter.endswith("8") else BEAT
    bar = tune.bars[number]
    tonics = [i for i, note in enumerate(bar) if note.height % 7 == 0 and note.at % pulse == 0 and note.length >= BEAT]
    return tonics[-1] if number % 8 == 7 and tonics else None


def likeness(bar: list[Note], model: list[Note], half: int) -> tuple[Development, float]:
    notes, others = ({note.at: note.height for note in side} for side in (bar, model))
    if notes == others:
        return Development.REPEAT, 4
    opening = [at for at in notes | others if at < half]
    same = sum(others.get(at) == height for at, height in notes.items()) / max(len(notes), len(others))
    if (len(opening) > 1 or same >= 0.5) and all(notes.get(at) == others.get(at) for at in opening):
        return Development.NEW_END, 2.5 + same
    if same >= 0.5:
        return Development.VARIATION, 1.5 + same
    moves = [(notes[b] - notes[a], others[b] - others[a]) for a, b in zip(notes, list(notes)[1:])
             if a in others and b in others]
    shape = sum(1 if a == b else 0.6 if a * b > 0 else 0 for a, b in moves) / max(len(notes) - 1, len(others) - 1, 1)
    return (Development.SEQUENCE, 1 + shape) if shape >= 0.65 else (Development.NONE, 0)


def derive(tune: Tune, number: int) -> Derivation:
    """A bar comes from the likest of those before it in its phrase, and those at its place in other phrases."""
    best, most = Derivation(Development.NONE, -1), 0.0
    for model in range(number):
        if tune.bars[number] and (model // 4 == number // 4 or model % 4 == number % 4):
            development, score = likeness(tune.bars[number], tune.bars[model], halfway(tune.meter))
            score += 0.001 * model
            if development != Development.NONE and score > most:
                best, most = Derivation(development, model), score
    return best
