"""Reads the melodies of an ABC tune book, without their ornaments."""
import re
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

TOKEN = re.compile(r"""(?P<bar>[:\]]*\[?\|[|:\]]*|::)? \s* \[?(?P<ending>(?<=[|\[])[12])
                     | (?P<line>[:\]]*\[?\|[|:\]]*|::) | \((?P<tuplet>\d) | (?P<broken>[<>]) | (?P<tie>-)
                     | (?P<sign>[_^=]*)(?P<letter>[A-Ga-gz])(?P<octave>[,']*)(?P<times>\d*)(?P<over>/*\d*)""", re.X)
DECORATION = re.compile(r'%.*|"[^"]*"|![^!\n]*!|\+[^+\n]*\+|\{[^}]*\}|^[A-Za-z]:.*', re.M)
MODES = {"m": -3, "min": -3, "aeo": -3, "dor": -2, "mix": -1, "phr": -4, "lyd": 1}
NATURALS = [0, 2, 4, 5, 7, 9, 11]


@dataclass
class Note:
    length: Fraction  # in quarter notes
    letter: int | None  # counted up from middle C, or None for a rest
    key: int  # in semitones from middle C
    tied: bool = False  # to the note before


@dataclass
class Melody:
    meter: str
    sharps: int
    bars: list[list[Note]]  # with its repeats written out. A pickup is a bar of its own.


def read_sharps(key: str) -> int:
    found = re.match(r"([A-G])([#b]?)\s*([A-Za-z]{0,3})", key)
    if not found:
        return 2  # for the Highland pipes
    return "FCGDAEB".index(found[1]) - 1 + {"#": 7, "b": -7, "": 0}[found[2]] + MODES.get(found[3].lower(), 0)


def read_note(token: re.Match[str], unit: Fraction, sharps: int, signs: dict[int, int]) -> Note:
    over = token["over"]
    length = unit * int(token["times"] or 1) / (int(over.strip("/") or 0) or 2 ** over.count("/"))
    name = token["letter"]
    if name == "z":
        return Note(length, None, 0)
    octave = name.islower() + token["octave"].count("'") - token["octave"].count(",")
    letter = 7 * octave + "CDEFGAB".index(name.upper())
    if token["sign"]:
        signs[letter] = token["sign"].count("^") - token["sign"].count("_")
    by_key = (sharps + 6 - "FCGDAEB".index(name.upper())) // 7
    return Note(length, letter, letter // 7 * 12 + NATURALS[letter % 7] + signs.get(letter, by_key))


def read_bars(body: str, unit: Fraction, sharps: int) -> Iterator[tuple[list[Note], str]]:
    """Each bar's notes, and the bar line after them with the number of any ending that it starts."""
    notes: list[Note] = []
    signs: dict[int, int] = {}
    stretches: list[Fraction] = []  # for the notes to come
    last, tie = Note(unit, None, 0), False
    for token in TOKEN.finditer(DECORATION.sub("", body)):
        if token["line"] or token["ending"]:
            yield notes, token["line"] or (token["bar"] or "") + token["ending"]
            notes, signs = [], {}
        elif token["tuplet"]:
            count = max(int(token["tuplet"]), 2)
            stretches = [Fraction({2: 3, 3: 2, 4: 3}.get(count, 4), count)] * count
        elif token["broken"]:
            longer = Fraction(3 if token["broken"] == ">" else 1, 2)
            last.length *= longer
            stretches = [2 - longer]
        elif token["tie"]:
            tie = True
        else:
            note = read_note(token, unit, sharps, signs)
            note.length *= stretches.pop() if stretches else 1
            note.tied = tie and note.letter == last.letter  # some books write a slur in the same way
            notes.append(note)
            last, tie = note, False
    yield notes, "|]"


def write_out_repeats(bars: Iterator[tuple[list[Note], str]]) -> list[list[Note]]:
    played: list[list[Note]] = []
    start, first_ending = 0, None
    for notes, line in bars:
        played += [notes] if notes else []
        if line.startswith(":"):
            played += played[start:first_ending]
        if line.startswith(":") or line.endswith(":") or line in ("||", "|]"):
            start, first_ending = len(played), None
        if line.endswith("1"):
            first_ending = len(played)
    return played


def read_book(text: str) -> Iterator[Melody]:
    """Leaves out tunes that have several voices, or that change their key or meter."""
    for tune in re.split(r"^X:", text, flags=re.M)[1:]:
        parts = re.split(r"^K: *(.*)", tune, flags=re.M)
        fields = dict(reversed(re.findall(r"^([ML]): *(.*\S)", parts[0], re.M)))
        if len(parts) != 3 or "M" not in fields or re.search(r"^[VML]:|\[[A-Z]:", parts[2], re.M):
            continue
        meter = {"C": "4/4", "C|": "4/4", "2/2": "4/4"}.get(fields["M"], fields["M"])
        unit = 4 * Fraction(fields.get("L", "1/16" if meter in ("2/4", "3/8") else "1/8").split()[0])
        sharps = read_sharps(parts[1])
        yield Melody(meter, sharps, write_out_repeats(read_bars(parts[2].strip().split("\n\n")[0], unit, sharps)))
