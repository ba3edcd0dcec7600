#!/usr/bin/env python3
"""Writes song.schema.json and the manual's tables of keys from lib/load/keys.def.

Usage: generate.py PRINT_KEYS [--check]. A table in docs/ is found by its first heading, such as "track key".
"""
import json
import math
import pathlib
import re
import subprocess
import sys
from typing import Any, Iterator

Row = dict[str, Any]
ROOT = pathlib.Path(__file__).resolve().parents[1]
# Wend reads each scalar as text, so a form accepts every type that YAML 1.1, YAML 1.2 or JSON may make of it.
TYPES = {"integer": "integer string", "number": "number string", "flag": "boolean integer string",
         "duration": "string integer", "word": "string", "string": "string", "text": "string number boolean",
         "list": "array", "map": "object"}
NUMBER = "[^A-Za-z,]+([eE][-+]?[0-9]+)?"
# For each table, the map whose keys it lists. A key is listed in the first table that can have it.
TABLES = {"song": "song", "phrase": "clip", "tune": "clip", "audio": "clip", "clip": "clip", "track": "track",
          "cue": "cue", "param": "param", "section": "section", "mix": "mix", "path": "path",
          "walker": "walker", "judge": "judge"}


def read_rows(program: str) -> Iterator[Row]:
    for line in subprocess.check_output([program], text=True).splitlines():
        row: Row = {"parents": [], "forms": [], "words": []}
        for field, value in (cell.split("=", 1) for cell in line.split("\t")):
            value = value.lower() if field in ("id", "entry", "parents") else value
            if field in ("low", "high", "fewest", "most"):
                row[field] = int(value) if float(value).is_integer() else float(value)
            else:
                row[field] = row[field] + [value] if field in row else value
        yield row


ROWS = list(read_rows(sys.argv[1]))


def children(parent: str) -> list[Row]:
    return [row for row in ROWS if parent in row["parents"]]


def span(row: Row) -> str:
    return f"{row['low']}..{row['high']}" if row["low"] < row["high"] < math.inf else ""


def any_case(words: list[str]) -> str:
    return "|".join(re.sub("[a-z]", lambda letter: f"[{letter[0].upper()}{letter[0]}]", word) for word in words)


def spelling(row: Row) -> Row:
    """What its text must match, unless one of its forms is free text."""
    if "pattern" in row:
        return {"pattern": row["pattern"], "patternErrorMessage": f"Expected a {row['name']}."}
    known = {"integer": (NUMBER, "a whole number"), "number": (NUMBER, "a number, with a point for decimals"),
             "flag": (any_case("true false on off yes no 0 1".split()), "true or false"),
             "word": (any_case(row["words"]), " or ".join(row["words"]))}
    forms = [form for form in row["forms"] if form not in ("list", "map")]
    if not forms or not all(form in known for form in forms):
        return {}
    return {"pattern": rf"^\s*({'|'.join(known[form][0] for form in forms)})\s*$",
            "patternErrorMessage": f"Expected {', or '.join(known[form][1] for form in forms)}."}


def bounds(row: Row) -> Row:
    if row["low"] or row["high"]:
        return {"minimum": row["low"]} | ({"maximum": row["high"]} if math.isfinite(row["high"]) else {})
    if {"integer", "number", "text"}.isdisjoint(row["forms"]) and {"flag", "duration"} & set(row["forms"]):
        return {"exclusiveMinimum": -1, "exclusiveMaximum": 2 if "flag" in row["forms"] else 1}
    return {}


def contents(row: Row) -> Row:
    """What its list or map may hold."""
    schema: Row = {"items": {"type": TYPES["text"].split() + ["null"]}} if "list" in row["forms"] else {}
    counted = "Properties" if "map" in row["forms"] else "Items"
    schema |= {end + counted: row[field] for end, field in [("min", "fewest"), ("max", "most")] if row[field]}
    keys = children(row["id"])
    if "entry" in row:
        schema["additionalProperties"] = {"$ref": "#/definitions/" + row["entry"]}
    elif keys:
        required = [key["name"] for key in keys if "required" in key]
        schema |= {"additionalProperties": False} | ({"required": required} if required else {})
        schema["properties"] = {key["name"]: {"$ref": "#/definitions/" + key["id"]} for key in keys}
    return schema


def definition(row: Row) -> Row:
    """It has no anyOf, which would hide its description in yaml-language-server."""
    text = row["help"] + (f" The range is {span(row)}." if span(row) else "")
    text += f" The default is {row['default']}." if "default" in row else ""
    types = [name for form in row["forms"] for name in TYPES[form].split()] + ["null"] * ("required" not in row)
    examples = row["words"] + ["1/16", "1/8", "1/4", "1 bar", "2 bars"] * ("duration" in row["forms"])
    return {"description": re.sub(r"\[([^]]*)\]\([^)]*\)", r"\1", text).replace("`", ""),
            "type": list(dict.fromkeys(types)), **({"examples": examples} if examples else {}),
            **bounds(row), **spelling(row), **contents(row)}


def schema_text() -> str:
    """With a line for each key, so that a change to one is a change to one line."""
    def lines(entries: Row, indent: str) -> str:
        return ",\n".join(f"{indent}{json.dumps(name)}: {json.dumps(value)}" for name, value in entries.items())

    definitions = {row["id"]: definition(row) for row in ROWS}
    top = {"$schema": "http://json-schema.org/draft-07/schema#", "title": "A Wend song",
           "$comment": "Written by ./dev keys from lib/load/keys.def.",
           "anyOf": [{"required": ["tracks"]}, {"required": ["cues"]}], **definitions.pop("song")}
    return f'{{\n{lines(top, "  ")},\n  "definitions": {{\n{lines(definitions, "    ")}\n  }}\n}}\n'


def table_rows(row: Row, prefix: str = "") -> Iterator[str]:
    """Its line, and those of the keys within it, unless they have a table or were listed under the song."""
    values = ", ".join(filter(None, [span(row)] + [f"`{word}`" for word in row["words"] if "word" in row["forms"]]))
    default = "required" if "required" in row else row.get("default", "")
    yield f"| `{prefix}{row['name']}` | {row['help']} | {values} | {default} |\n".replace("|  ", "| ")
    for key in children(row["id"]) if row["id"] not in TABLES and "section" not in row["parents"] else []:
        yield from table_rows(key, f"{prefix}{row['name']}.")


def table_of(row: Row) -> str:
    return next((title for title, parent in TABLES.items() if parent in row["parents"] and
                 (title == parent or title == row.get("topic"))), "")


def outputs() -> Iterator[tuple[pathlib.Path, str]]:
    yield ROOT / "schema/song.schema.json", schema_text()
    pages = {path: path.read_text() for path in ROOT.glob("docs/*.md")}
    for title in TABLES:
        head = f"| {title} key | meaning | values | default |\n|---|---|---|---|\n"
        body = "".join(line for row in ROWS if table_of(row) == title for line in table_rows(row))
        table = re.compile(rf"^\| {title} key \|.*\n(\|.*\n)*", re.M)
        found = sorted(path for path, text in pages.items() for _ in table.finditer(text))
        if len(found) != 1:
            sys.exit(f"One table in docs/ must start with | {title} key |, but there are {len(found)}"
                     + "".join(f"\n  {path.name}" for path in found))
        path = found[0]
        if path.name != "songs.md":
            body = body.replace("](#", "](songs.md#")
        pages[path] = table.sub(lambda _: head + body, pages[path])
    yield from pages.items()


stale = [(path, text) for path, text in outputs() if path.read_text() != text]
if stale and "--check" in sys.argv:
    sys.exit(f"Run ./dev keys, which rewrites {', '.join(path.name for path, _ in stale)}")
for path, text in stale:
    path.write_text(text)
