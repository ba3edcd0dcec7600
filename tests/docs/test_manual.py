"""Follows the README and each page of the manual from top to bottom, as a reader would. It prints TAP.

    sh, or indented    commands, which must succeed without a warning: see terminal.py
    yaml, json         a song, which must load without a warning and play
    yaml NAME          the same, kept in that file; a later block of that name adds its keys
    yaml output NAME   what a command above has written to that file
    text, text NAME    a script for one of the page's songs or an example, or a Scala file
    c, meson           statements that must compile; build options that must exist
    c excerpt PATH     lines that must be in that file of the project
    diagram            a picture, which is not checked
    html               the page that the web bundle's test runs
    gdscript           a script, which tests/bundle/test_godot.py runs

A first line `# NAME` does for NAME. A file that has a namesake in examples/ must end up the same as that.
Any other block is a failure, unless the sentence before it says that it has not been tested.
"""
import contextlib
import re
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

from markdown import Page
from studio import studio
from terminal import BUILD, ROOT, SOUND_ROW, Terminal, check_options, check_task, help_of

# What a game would have around the manual's fragments of C.
GAME = """#include <wend/wend.h>
#include <stdio.h>
#include <string.h>
extern WendDiagnostics *errors;
extern WendEngine *engine;
extern WendSong *song, *next;
extern WendFont *font;
extern WendSongOptions options;
extern void *pack, *user;
extern WendProgressFunc on_progress;
bool pack_open(void *user, const char *path, WendAssetFile *file);
size_t pack_read(void *user, void *handle, size_t offset, void *buffer, size_t count);
extern float *samples;
extern uint32_t frames;
extern const char *text;
void store(const char *save);
double now(void);
void show(const WendEvent *event);
"""


def entries(*songs):
    """The lines under each top-level key, of all these songs together."""
    merged = {}
    for song in songs:
        for key, rest in re.findall(r"(?m)^([^\s#:]+):(.*\n(?: .*\n|\n)*)", song):
            merged.setdefault(key, []).extend(line for line in rest.splitlines() if line)
    return merged


def joined(blocks):
    if len(blocks) == 1:
        return blocks[0].text
    return "".join(f"{key}:\n" + "".join(f"{line}\n" for line in lines)
                   for key, lines in entries(*(block.text for block in blocks)).items())


def statements(script):
    return [line for line in script.splitlines() if line and not line.startswith("#")]


class Reader:
    def __init__(self, page, terminal):
        self.page = page
        self.terminal = terminal
        self.songs = []
        for block in page.blocks:  # a command may come before the file that it plays
            if block.file:
                self.write(block.file, joined(self.parts_of(block.file)))

    def parts_of(self, file):
        return [block for block in self.page.blocks if block.file == file]

    def write(self, name, text):
        (self.terminal.folder / name).write_text(text, encoding="utf-8")
        return shlex.quote(name)

    def follow(self, block):
        ways = {"sh": self.commands, "console": self.commands, "yaml": self.song, "json": self.song, "text": self.text,
                "c": self.compile, "meson": lambda block: check_options(block.text),
                "html": lambda block: None, "diagram": lambda block: None, "gdscript": lambda block: None}
        if not self.page.paragraph_before(block).endswith("has not been tested:"):
            assert block.language in ways, f"this test does not know what to do with a block of '{block.language}'"
            ways[block.language](block)

    def commands(self, block):
        self.terminal.type_block(block.text)

    def song(self, block):
        if block.labels[:1] == ("output",):
            written = (self.terminal.folder / block.labels[1]).read_text(encoding="utf-8")
            assert block.text == written, f"the file has:\n{written}"
        parts = self.parts_of(block.file) if block.file else [block]
        song = self.write(f"line-{block.line}.yaml", joined(parts[:parts.index(block) + 1]))
        self.songs.append(song)
        self.terminal.run(f"wend check {song}")
        # Some songs are silent until the game has spoken, but none is refused once it plays.
        self.terminal.run(f"wend notes {song} --bars 8")
        if block is parts[-1]:
            self.match_example(block, entries, joined(parts))

    def text(self, block):
        file = self.write(block.file or f"line-{block.line}.script", block.text)
        if file.endswith(".scl"):
            assert SOUND_ROW.search(self.terminal.run(f"wend notes 1 --scale 'D {file}'"))
            return
        self.match_example(block, statements, block.text)
        failures = []
        for song in [*reversed(self.songs), *sorted(ROOT.glob("examples/*.yaml"), reverse=True)]:
            try:
                self.terminal.run(f"wend notes {shlex.quote(str(song))} --script {file}")
                return
            except AssertionError as failure:
                failures.append(failure)
        raise AssertionError(f"no song takes this as a script; the first says {failures[0]}")

    def match_example(self, block, essence, text):
        example = ROOT / "examples" / (block.file or "")
        if example.is_file():
            assert essence(text) == essence(example.read_text(encoding="utf-8")), f"examples/{block.file} differs"

    def compile(self, block):
        if block.labels[:1] == ("excerpt",):
            assert block.text in (ROOT / block.labels[1]).read_text(encoding="utf-8"), "the file has changed"
            return
        source = block.text if "main(" in block.text else f"{GAME}int game(void) {{\n{block.text}return 0;\n}}\n"
        include = shlex.quote(str(ROOT / "lib/include"))
        self.terminal.run(f"cc -std=c11 -Wall -Wextra -Werror -fsyntax-only -I{include} {self.write('game.c', source)}")

    def mention(self, block):
        """A whole command within a sentence is run. Of the others, the names and flags must exist."""
        words = block.text.split()
        if words[0] == "./dev":
            check_task([word for word in words if not word.isupper()])
        elif words[0].startswith("-D"):
            check_options(block.text)
        elif words[0].startswith("examples/"):
            assert (ROOT / words[0]).exists(), "there is no such example"
        elif words[0] == "wend" and len(words) > 1 and words[1] != "…":
            usage = help_of() if words[1].startswith("-") or words[1].isupper() else help_of(words[1])
            for flag in re.findall(r" (--?[a-z-]+)", block.text):
                assert re.search(f"{flag}\\b", usage), f"it takes no {flag}"
            if len(words) > 2 and not words[2].startswith("-") and not re.search(r"\b[A-Z]{3,}\b|…", block.text):
                self.terminal.type_block(block.text)

    def mentions(self):
        for block in self.page.blocks:
            if block.language == "inline":
                try:
                    self.mention(block)
                except (AssertionError, subprocess.SubprocessError) as failure:
                    raise AssertionError(f"line {block.line}: {block.text}: {failure}") from None

    def links(self):
        for link in self.page.links():
            if not re.match("https?:", link):
                name, _, anchor = link.partition("#")
                target = self.page.path.parent / name if name else self.page.path
                assert target.exists(), f"{link} leads nowhere"
                assert not anchor or anchor in Page(target).anchors(), f"{link} names no heading"


def outcome(name, check, *arguments):
    try:
        check(*arguments)
        return name, None
    except (AssertionError, OSError, subprocess.SubprocessError) as failure:
        return name, f"{type(failure).__name__}: {failure}"


def read(page):
    name = page.path.relative_to(ROOT)
    with contextlib.ExitStack() as cleanup:
        reader = Reader(page, Terminal(cleanup))
        outcomes = [outcome(f"{name}:{block.line}", reader.follow, block)
                    for block in page.blocks if block.language != "inline"]
        outcomes += [outcome(f"{name}: code in sentences", reader.mentions), outcome(f"{name}: links", reader.links)]
        if reader.terminal.service:
            outcomes.append(outcome(f"{name}: the service stops", reader.terminal.stop_service))
        return outcomes


def main():
    pages = [Page(path) for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]]
    commands = "\n".join(block.text for page in pages for block in page.blocks if block.language in ("sh", "console"))
    # Live commands mostly wait, and other pages' renders fill that time.
    with studio(BUILD, commands), ThreadPoolExecutor(4) as pool:
        outcomes = [each for outcomes in pool.map(read, pages) for each in outcomes]
    print(f"1..{len(outcomes)}")
    for number, (name, failure) in enumerate(outcomes, 1):
        print(f"{'not ok' if failure else 'ok'} {number} {name}")
        if failure:
            print(f"{name}: {failure}", file=sys.stderr)


if __name__ == "__main__":
    main()
