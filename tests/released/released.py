"""Compares today's events with those that each release gave, or stores a release's. See README.md.

    released.py check HOST [--without-audio]
    released.py store HOST FOLDER
"""
import gzip
import itertools
import json
import re
import shutil
import subprocess
import sys
import tempfile
import wave
from pathlib import Path
from typing import Any, Dict, Iterator, List, Optional, Tuple

Event = Dict[str, Any]
RATE = 8000


def copy_with_audio(release: Path, scratch: Path) -> Path:
    """Audio files are too large to store. Only their length decides an event, and their name gives it: 2.5s.wav."""
    folder = shutil.copytree(release, scratch / release.name)
    for song in release.glob("*.yaml"):
        for seconds in re.findall(r"([\d.]+)s\.wav", song.read_text(encoding="utf-8")):
            with wave.open(str(folder / f"{seconds}s.wav"), "wb") as file:
                file.setparams((1, 2, RATE, 0, "NONE", ""))
                file.writeframes(b"\0\x10\0\xf0" * round(float(seconds) * RATE / 2))
    return Path(folder)


def run(host: Path, folder: Path, arguments: List[str]) -> bytes:
    return subprocess.run([str(host), *arguments], cwd=folder, stdout=subprocess.PIPE, check=True).stdout


def cases(folder: Path) -> Iterator[Tuple[str, List[str]]]:
    """Each script, recording and save, with the host's arguments for it."""
    for file in sorted(folder.iterdir()):
        song = file.name.split(".")[0]
        if file.suffix in (".script", ".recording"):
            yield file.name, ["play", f"{song}.yaml", file.name]
        elif file.suffix == ".save":
            yield file.name, ["restore", f"{song}.yaml", f"{song}.after", file.name]


def parse(lines: bytes) -> List[Event]:
    """Leaves out warnings, whose wording may change."""
    return [event for event in map(json.loads, lines.splitlines()) if event["type"] != "warning"]


def first_difference(stored: List[Event], today: List[Event]) -> Optional[str]:
    """Today's events may have more fields."""
    for old, new in itertools.zip_longest(stored, today):
        if not old or not new or not old.items() <= new.items():
            return f"released: {old}\n  today:    {new}"
    return None


def check(host: Path, release: Path, folder: Path, with_audio: bool) -> bool:
    stored = {name: parse(gzip.decompress((release / "events" / f"{name}.gz").read_bytes()))
              for name, _ in cases(release)}
    types = {event["type"] for events in stored.values() for event in events}
    passed = bool(types)
    for name, arguments in cases(release):
        if with_audio or "s.wav" not in (release / arguments[1]).read_text(encoding="utf-8"):
            today = [event for event in parse(run(host, folder, arguments)) if event["type"] in types]
            if difference := first_difference(stored[name], today):
                print(f"{release.name}/{name}:\n  {difference}")
                passed = False
    return passed


def store(host: Path, release: Path, folder: Path) -> None:
    for script in release.glob("*.script"):
        song = script.name.split(".")[0]
        for seconds in re.findall(r"# save at ([\d.]+)s", script.read_text(encoding="utf-8")):
            save = run(host, folder, ["save", f"{song}.yaml", script.name, seconds])
            for place in release, folder:
                (place / f"{script.stem}.{seconds}s.save").write_bytes(save)
    (release / "events").mkdir(exist_ok=True)
    for name, arguments in cases(release):
        (release / "events" / f"{name}.gz").write_bytes(gzip.compress(run(host, folder, arguments), mtime=0))


def main(action: str, host_path: str, last: str = "") -> int:
    host = Path(host_path).resolve()
    with tempfile.TemporaryDirectory() as scratch:
        if action == "store":
            store(host, Path(last), copy_with_audio(Path(last), Path(scratch)))
            return 0
        results = [check(host, events.parent, copy_with_audio(events.parent, Path(scratch)), last != "--without-audio")
                   for events in sorted(Path(__file__).parent.glob("*/events"))]
        return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
