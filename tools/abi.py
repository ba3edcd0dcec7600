#!/usr/bin/env python3
"""Compares the library's binary interface with lib/wend.abi, or writes that afresh.

Usage: abi.py check|write [HEADERS]

New functions, enum values and union members pass, and so do fields beyond a struct's old size.
A field in what was padding does not: old programs leave rubbish there.
"""

import re
import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

LIB = Path(__file__).resolve().parent.parent / "lib"
BASELINE = LIB / "wend.abi"


def describe(headers: Path, scratch: Path) -> str:
    """Describes a library made of the headers, with an empty body for each function.

    The real one would bring the insides of its opaque types along. tests/install holds its
    symbols to the same list.
    """
    (scratch / "wend").mkdir()
    for header in headers.glob("*.h"):
        text = re.sub(r"^(WEND_API [^;]*);", r"\1 {}", header.read_text("utf-8"), flags=re.M)
        (scratch / "wend" / header.name).write_text(text, "utf-8")
    (scratch / "wend.c").write_text("#include <wend/wend.h>\n#include <wend/serve.h>\n")
    subprocess.run("gcc -w -g -shared -fPIC -I. -Wl,-soname,libwend.so.0 wend.c -o wend.so".split(),
                   cwd=scratch, check=True)
    return subprocess.check_output(
        "abidw --no-architecture --no-elf-needed --no-corpus-path --no-comp-dir-path "
        "--no-show-locs --type-id-style hash wend.so".split(), cwd=scratch, text=True)


def records(abi: Element) -> dict[str, Element]:
    found = [*abi.iter("class-decl"), *abi.iter("union-decl")]
    return {each.attrib["name"]: each for each in found if "size-in-bits" in each.attrib}


def remove_growth(new: Element, old: Element) -> None:
    """abidiff can be told to allow a new last field, but then overlooks the struct's breaks too."""
    size = int(old.attrib["size-in-bits"])
    names = {member[0].get("name") for member in old.findall("data-member")}
    for member in new.findall("data-member"):
        beyond = new.tag == "union-decl" or int(member.attrib["layout-offset-in-bits"]) >= size
        if beyond and member[0].get("name") not in names:
            new.remove(member)
    new.set("size-in-bits", str(min(size, int(new.attrib["size-in-bits"]))))


def check(description: str, scratch: Path) -> int:
    now = ElementTree.fromstring(description)
    before = records(ElementTree.parse(BASELINE).getroot())
    for name, record in records(now).items():
        if name in before:
            remove_growth(record, before[name])
    ElementTree.ElementTree(now).write(scratch / "now.abi")
    return subprocess.call(["abidiff", "--no-added-syms", BASELINE, scratch / "now.abi"])


def main(action: str, headers: Path) -> int:
    with tempfile.TemporaryDirectory() as scratch:
        description = describe(headers, Path(scratch))
        if action == "check":
            return check(description, Path(scratch))
        BASELINE.write_text(description)
        return 0


if __name__ == "__main__":
    if sys.argv[1:2] not in (["check"], ["write"]):
        sys.exit(__doc__)
    sys.exit(main(sys.argv[1], Path(sys.argv[2]) if sys.argv[2:] else LIB / "include" / "wend"))
