#!/usr/bin/env python3
"""fit_idiom.py TUNES.jsonl > lib/compose/idiom.def: fits the tables of idiom.h to a collection of tunes.

Each line of the collection is {"meter": "6/8", "bar": beats, "notes": [[beat, beats, semitones above the tonic]],
"chords": [[beat, [pitch classes]]]}. The costs are those under which each note is likeliest, given the notes on both
sides of it (maximum pseudo-likelihood). It needs NumPy and SciPy. Other tables give every seed another tune."""
import json
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from scipy import optimize, sparse

Tune = dict[str, Any]

DEGREES = [0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6]
SHAPES = {
    "tones": (5, 3, 7), "degrees": (7, 7), "cadence_degrees": (7, 7), "cadence_moves": (7, 15), "moves": (5, 2, 15),
    "degree_moves": (7, 15), "tone_moves": (7, 15), "changes": (7, 7), "turns": (5, 7, 7), "tone_turns": (7, 7, 7),
    "degree_turns": (7, 5, 5), "shapes": (5, 5, 5),
    "register": (12,),  # not written: the composer has contours for this
}
STARTS = dict(zip(SHAPES, np.cumsum([0] + [np.prod(shape) for shape in SHAPES.values()])))
SIZE = sum(np.prod(shape) for shape in SHAPES.values())
REACH = 7  # a note is compared with those up to this many degrees away
SMOOTHING = 3


def root_at(tune: Tune, beat: float) -> int:
    tones: list[int] = ([tones for start, tones in tune["chords"] if start <= beat + 0.01] or [[0]])[-1]
    roots = [t for t in tones if (t + 7) % 12 in tones and {(t + 3) % 12, (t + 4) % 12} & set(tones)]
    return DEGREES[(roots or tones)[0]]


def describe(tune: Tune) -> Iterator[tuple[int, ...]]:
    """For each note of the first 16 bars: degree, root, beat, length, cadence, middle, and whether its bar is new."""
    bar = tune["bar"]
    notes = [note for note in tune["notes"] if -0.01 < note[0] < 16 * bar - 0.01]
    numbers = [int((at + 0.01) // bar) for at, _, _ in notes]
    into = [round(at - number * bar, 2) for (at, _, _), number in zip(notes, numbers)] + [0] * 3
    degrees = [pitch // 12 * 7 + DEGREES[pitch % 12] for _, _, pitch in notes]
    bars = [[(at, d) for at, d, n in zip(into, degrees, numbers) if n == number] for number in range(16)]
    strong = [0] if tune["meter"] == "3/4" else [0, bar / 2]
    closes = [i for i, n in enumerate(numbers) if n % 8 == 7 and into[i] == 0 and root_at(tune, n * bar) == 0]
    for i, (at, beats, _) in enumerate(notes):
        on_pulse = into[i] % (1.5 if tune["meter"] == "6/8" else 1) == 0
        beat = strong.index(into[i]) if into[i] in strong else 4 if into[i + 1] in strong else 2 if on_pulse else 3
        cadence = {0: 1, 3: 2}.get(numbers[i] % 4, 0) if into[i] == 0 else 0
        cadence = next((6 - (close - i) for close in closes if 0 <= close - i <= 3), cadence)
        yield (degrees[i], root_at(tune, at), beat, (beats > 0.9) + (beats > 1.4), cadence, round(np.mean(degrees)),
               3 <= i < len(notes) - 3 and bars[numbers[i]] not in bars[:numbers[i]])


def cells(rows: np.ndarray, at: np.ndarray, line: list[np.ndarray]) -> Iterator[np.ndarray]:
    """The cells that the notes `at` pay for, if they and the three before have the degrees in `line`."""
    _, root, beat, length, cadence, middle, _ = rows[at].T
    _, last_root, _, last_length, _, _, _ = rows[at - 1].T
    tone, last_tone, same = (line[3] - root) % 7, (line[2] - last_root) % 7, root == last_root

    def move(to: int, most: int) -> np.ndarray:
        return np.clip(line[to] - line[to - 1], -most, most) + most

    for name, index, applies in (
        ("tones", (beat, length, tone), True),
        ("degrees", (root, line[3] % 7), True),
        ("cadence_degrees", (cadence, line[3] % 7), cadence > 0),
        ("cadence_moves", (cadence, move(3, 7)), cadence > 0),
        ("moves", (beat, np.minimum(last_length, 1), move(3, 7)), True),
        ("degree_moves", (line[2] % 7, move(3, 7)), True),
        ("tone_moves", (last_tone, move(3, 7)), same),
        ("changes", (last_tone, tone), ~same),
        ("turns", (beat, move(2, 3), move(3, 3)), True),
        ("tone_turns", (last_tone, move(2, 3), move(3, 3)), same),
        ("degree_turns", (line[2] % 7, move(2, 2), move(3, 2)), True),
        ("shapes", (move(1, 2), move(2, 2), move(3, 2)), True),
        ("register", (np.minimum(abs(line[3] - middle), 11),), True),
    ):
        yield np.where(applies, STARTS[name] + np.ravel_multi_index(index, SHAPES[name]), SIZE).astype(np.int16)


def fit(rows: np.ndarray) -> np.ndarray:
    chosen = np.flatnonzero(rows[:, -1])
    counts, awkward = [], []
    for shift in range(-REACH, REACH + 1):
        line = [rows[chosen + i, 0] + shift * (i == 0) for i in range(-3, 4)]
        paid = np.stack([cell for i in range(4) for cell in cells(rows, chosen + i, line[i:i + 4])], axis=1)
        starts = np.arange(0, paid.size + 1, paid.shape[1])
        ones = np.ones(paid.size, np.float32)
        counts.append(sparse.csr_matrix((ones, paid.ravel(), starts), (len(chosen), SIZE + 1)))
        awkward.append((np.maximum(abs(line[3] - line[2]), abs(line[4] - line[3])) > 7) * (shift != 0) * 20)
    excess = sparse.vstack([(count - counts[REACH])[:, :SIZE] for count in counts], format="csr")
    scale = 1 / np.sqrt(SMOOTHING + np.asarray(abs(excess).sum(axis=0)).ravel() / 50)  # for quicker convergence

    def loss(scaled: np.ndarray) -> tuple[float, np.ndarray]:
        costs = scaled * scale
        odds = np.exp(-(excess @ costs.astype(np.float32)).reshape(-1, len(chosen)) - awkward)
        slope = SMOOTHING * costs - excess.T @ (odds / odds.sum(axis=0)).ravel().astype(np.float32)
        return np.log(odds.sum(axis=0)).sum() + SMOOTHING * costs @ costs / 2, (slope * scale).astype(float)

    return optimize.minimize(loss, np.zeros(SIZE), jac=True, method="L-BFGS-B", options={"maxiter": 80}).x * scale


def braced(table: np.ndarray, indent: str) -> str:
    if table.ndim == 1:
        return "{" + ",".join(f"{cost:3}" for cost in table) + "}"
    across = 1 if table.ndim > 2 else {5: 5, 7: 3, 15: 1}[table.shape[1]]
    parts = [braced(part, indent + " ") for part in table]
    return "{" + f",\n{indent}".join(", ".join(parts[i:i + across]) for i in range(0, len(parts), across)) + "}"


def main(path: str) -> None:
    with open(path) as lines:
        tunes = [tune for tune in map(json.loads, lines) if tune["meter"] in ("4/4", "6/8", "3/4") and tune["chords"]]
    costs = np.rint(10 * fit(np.array([row for tune in tunes for row in describe(tune)], int))).astype(int)
    print("// Written by tools/fit_idiom.py from the Nottingham Music Database, as cleaned by Jukedeck.")
    print("// clang-format off")
    for name, shape in list(SHAPES.items())[:-1]:
        print(f".{name} =\n    {braced(costs[STARTS[name]:][:np.prod(shape)].reshape(shape), ' ' * 5)},")
    print("// clang-format on")


if __name__ == "__main__":
    main(sys.argv[1])
