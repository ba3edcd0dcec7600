#!/usr/bin/env python3
"""Prints Native.cs, which declares all of Wend's C API for C#: generate.py FOLDER_OF_HEADERS"""

import re
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path

HEAD = """\
// All of Wend's C API. generate.py writes this file from the headers, which describe each part.
// The library's own strings are IntPtr, since the runtime would free a `string`. C's bool is one
// byte, where C# would marshal four.
using System;
using System.Runtime.InteropServices;

#pragma warning disable 169, 649 // it is the library that reads and assigns the fields

namespace Wend
{"""
SCALARS = {"void": "void", "bool": "bool", "char": "byte", "int": "int", "int32_t": "int", "uint32_t": "uint",
           "int64_t": "long", "uint64_t": "ulong", "size_t": "UIntPtr", "double": "double", "float": "float"}
RENAMED = {"WendEvent": "NativeEvent", "WendName": "NameInfo"}
HANDLES = {"WendEngine": "EngineHandle"}
BOOL = "MarshalAs(UnmanagedType.U1)"


def pascal(name: str) -> str:
    return "".join(word.capitalize() for word in name.split("_"))


def split(declaration: str) -> tuple[str, int, str]:
    """The base type, the number of stars and the name."""
    words = re.findall(r"\w+", re.sub(r"\bconst\b", "", declaration))
    return words[0], declaration.count("*"), words[-1]


class Binding:
    def __init__(self, folder: Path) -> None:
        headers = sorted(set(folder.glob("*.h")) - {folder / "serve.h"})  # that one is of another library
        text = "".join(path.read_text() for path in headers)
        self.constants = dict(re.findall(r"^#define WEND_(\w+) (\d+)\b", text, re.M))
        self.text = " ".join(re.sub(r"//.*|^#.*", "", text, flags=re.M).split())
        self.structs = dict(re.findall(r"typedef struct (\w+) \{(.*?)\} \1;", self.text))

    def type_of(self, base: str, stars: int = 0) -> str:
        if stars or base.endswith("Func"):
            return "IntPtr"
        return {**SCALARS, **RENAMED}.get(base, base.removeprefix("Wend"))

    def enums(self) -> Iterator[str]:
        for name, body in re.findall(r"typedef enum (\w+) \{(.*?)\}", self.text):
            members = re.findall(r"(\w+) = (\d+)", body)
            shared = 1 if name == "WendStatus" else 2  # the words that its members begin with
            yield from [f"public enum {self.type_of(name)}", "{"]
            yield from (f"    {pascal(member.split('_', shared)[-1])} = {value}," for member, value in members)
            yield from ["}", ""]

    def array(self, base: str, name: str, length: int) -> Iterator[str]:
        if base == "char":
            yield f"[StructLayout(LayoutKind.Sequential, Size = {length})] struct {pascal(name)}Bytes {{ byte first; }}"
            yield f"{pascal(name)}Bytes @{name};"
            yield f"public string {pascal(name)} => Strings.Of(@{name});"
        else:
            items = ", ".join(f"{name}{i}" for i in range(length))
            yield f"{self.type_of(base)} {items};"
            yield f"public {self.type_of(base)}[] {pascal(name)} => new[] {{ {items} }};"

    def field(self, declaration: str) -> Iterator[str]:
        if callback := re.search(r"\(\*(\w+)\)", declaration):
            yield f"public IntPtr {pascal(callback[1])};"
            return
        declaration, _, length = declaration.rstrip("]").partition("[WEND_")
        base, stars, name = split(declaration)
        if length:
            yield from self.array(base, name, int(self.constants[length]))
        elif base == "bool" and not stars:
            yield f"byte @{name};"
            yield f"public bool {pascal(name)} {{ get => @{name} != 0; set => @{name} = (byte)(value ? 1 : 0); }}"
        else:
            yield f"public {self.type_of(base, stars)} {pascal(name)};"

    def struct(self, name: str, body: str) -> Iterator[str]:
        if union := re.search(r"union \{(.*?); \};", body):
            yield from ["[StructLayout(LayoutKind.Explicit)]", "public struct Details", "{"]
            yield from (f"    [FieldOffset(0)] {line}" for member in union[1].split(";") for line in self.field(member))
            yield from ["}", ""]
            body = body.replace(union[0], "WendDetails details;")
        yield from [f"public struct {self.type_of(name)}", "{"]
        yield from (f"    {line}" for field in body.split(";")[:-1] for line in self.field(field))
        yield from ["}", ""]

    def argument(self, declaration: str, following: str, of_callback: bool) -> str:
        base, stars, name = split(declaration)
        constant = "const" in declaration
        if base.endswith("Func"):
            kind = base.removeprefix("Wend")
        elif base == "bool":
            kind = f"[{BOOL}] {'out ' * stars}bool"
        elif not stars or of_callback:
            kind = self.type_of(base, stars)
        elif stars == 2:
            kind = "IntPtr[]" if "*const" in declaration else "out " + HANDLES.get(base, "IntPtr")
        elif base in self.structs and base != "WendEvent":
            kind = f"ref {self.type_of(base)}"
        elif base in ("char", "void") and constant:
            kind = "byte[]" if "size_t length" in following else "[MarshalAs(UnmanagedType.LPUTF8Str)] string"
        elif base == "char":
            kind = "[Out] byte[]"
        elif base in SCALARS and base != "void":
            kind = "[Out] float[]" if base == "float" else f"out {SCALARS[base]}"
        else:
            kind = HANDLES.get(base, "IntPtr")
        return f"{kind} @{name}"

    def signature(self, head: str, arguments: str, is_callback: bool) -> Iterator[str]:
        base, stars, name = split(head)
        raw = is_callback or name == "wend_engine_free"  # which the handle itself calls
        each = [] if arguments == "void" else arguments.split(",")
        listed = ", ".join(self.argument(one, following, raw) for one, following in zip(each, [*each[1:], ""]))
        if base == "bool":
            yield f"[return: {BOOL}]"
        kind = "delegate" if is_callback else "static extern"
        yield f"public {kind} {self.type_of(base, stars)} {name.removeprefix('Wend')}({listed});"
        yield ""

    def functions(self) -> Iterator[str]:
        yield 'const string Library = "wend"; // "__Internal" where it is linked statically'
        yield from (f"public const int {pascal(name)} = {value};" for name, value in self.constants.items())
        yield ""
        for head, arguments in re.findall(r"WEND_API ([^(]*)\((.*?)\);", self.text):
            yield "[DllImport(Library, CallingConvention = CallingConvention.Cdecl)]"
            yield from self.signature(head, arguments, False)

    def lines(self) -> Iterator[str]:
        yield from self.enums()
        for name, body in self.structs.items():
            yield from self.struct(name, body)
        for result, name, arguments in re.findall(r"typedef (\w+) \(\*(\w+)\)\((.*?)\);", self.text):
            yield "[UnmanagedFunctionPointer(CallingConvention.Cdecl)]"
            yield from self.signature(f"{result} {name}", arguments, True)
        yield from ["public static class Native", "{"]
        yield from (f"    {line}" for line in list(self.functions())[:-1])
        yield "}"


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    print(HEAD)
    for line in Binding(Path(sys.argv[1])).lines():
        indent = " " * (4 + len(line) - len(line.lstrip()))
        hanging = indent + "    " * ("(" in line)
        print(textwrap.fill(line.strip(), 120, initial_indent=indent, subsequent_indent=hanging))
    print("}")
