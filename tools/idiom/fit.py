#!/usr/bin/env python3
"""fit.py EXAMPLES NOTTINGHAM.jsonl CORPUS > lib/compose/idiom.def: fits the composer's idiom to people's tunes.

EXAMPLES is the program that `ninja -C build idiom-examples` builds. tunes.py gives the format of NOTTINGHAM.jsonl.
CORPUS is the folder music21/corpus, for its ABC files of three old tune books. It needs NumPy, scikit-learn and
PyTorch, and takes about five minutes. Other weights give every seed another tune."""
import sys
from pathlib import Path

from analysis import harmonize
from examples import describe
from network import fit, write
from tunes import read_books, read_nottingham

CREDIT = """// Written by tools/idiom/fit.py. The weights are fitted to the Nottingham Music Database, as cleaned
// by Jukedeck, and to O'Neill's Music of Ireland, Ryan's Mammoth Collection and Aird's Airs."""


def main(program: str, nottingham: str, corpus: str) -> None:
    every = [*read_nottingham(Path(nottingham)), *read_books(Path(corpus))]
    tunes = list({str(tune.bars[:8]): tune for tune in reversed(every)}.values())[::-1]  # the first of each
    harmonize([tune for tune in tunes if tune.mode == "major"])
    harmonize([tune for tune in tunes if tune.mode != "major"])
    print(CREDIT, write(fit(describe(tunes, program))), sep="\n")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(*sys.argv[1:])
