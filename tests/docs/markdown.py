"""Finds the code, links and headings in the Markdown that the manual uses."""
import re
from dataclasses import dataclass

FENCED = r"^(?P<margin> *)```(?P<info>[^\n]*)\n(?P<fenced>.*?)^ *```$"
INDENTED = r"(?<=\n\n)(?P<indented>(?:    [^\n]*\n)+)"
BLOCK = re.compile(f"{FENCED}|{INDENTED}", re.MULTILINE | re.DOTALL)


@dataclass
class Block:
    line: int
    language: str  # an indented block is "sh", and code within a sentence is "inline"
    text: str
    labels: tuple = ()  # the words behind the language, which no reader sees

    @property
    def file(self):
        """The file that the reader is to type it into: its one label, or a first line such as `# song.yaml`."""
        comment = re.match(r"# (\S+\.\w+)\n", self.text)
        return self.labels[0] if len(self.labels) == 1 else comment and comment[1]


class Page:
    def __init__(self, path):
        self.path = path
        self.text = path.read_text(encoding="utf-8")
        self.prose = BLOCK.sub(lambda block: re.sub(r"[^\n]", " ", block[0]), self.text)
        spans = [Block(self.line_of(span), "inline", " ".join(span[1].split()))
                 for span in re.finditer(r"`([^`]+)`", self.prose)]
        self.blocks = sorted([*map(self.block_of, BLOCK.finditer(self.text)), *spans], key=lambda block: block.line)

    def line_of(self, match):
        return self.text.count("\n", 0, match.start()) + 1

    def block_of(self, match):
        if match["indented"]:
            return Block(self.line_of(match), "sh", re.sub(r"(?m)^    ", "", match["indented"]))
        language, *labels = match["info"].split() or [""]
        return Block(self.line_of(match), language, re.sub(f"(?m)^{match['margin']}", "", match["fenced"]),
                     tuple(labels))

    def paragraph_before(self, block):
        return " ".join("\n".join(self.text.split("\n")[:block.line - 1]).strip().split("\n\n")[-1].split())

    def links(self):
        return re.findall(r"\]\(([^)\s]+)", re.sub(r"`[^`]+`", "", self.prose))

    def anchors(self):
        """As GitHub makes them."""
        headings = re.findall(r"(?m)^#+ (.*)", self.prose)
        return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}
