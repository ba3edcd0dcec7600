"""Types the manual's commands, in a scratch folder that looks like a built clone."""
import contextlib
import functools
import json
import os
import pty
import re
import select
import shlex
import shutil
import signal
import subprocess
import tempfile
import threading
from pathlib import Path

from studio import PATIENCE, until

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ["BUILD_ROOT"])
COMPLAINT = re.compile(r"(?mi)\b(warning|error|refused)\b|^\S+:\d+:\d+:")
SOUND_ROW = re.compile(r'(?m)^ *\d+:[\d.]+ +[\d.]+  \S.*( \d+ +\d+ +[\d.]+$|  audio )|^\{"type":"(note|audio)"')
LIVE_COMMANDS = {"play", "jam", "calibrate", "serve", "ports", "panic"}
# Live commands take turns. They would find each other's ports, and libjack's clients all share one database.
live_turn = threading.RLock()


@functools.cache
def help_of(*command):
    return subprocess.check_output([BUILD / "cli/wend", "help", *command], text=True)


def check_options(text):
    known = {option["name"] for option in json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())}
    for name in re.findall(r"(?:-D|')(\w+)=", text):
        assert name in known, f"the build has no option {name}"


def check_task(words):
    """These build, test or measure the project, which a test cannot do again from within."""
    assert os.access(ROOT / words[0], os.X_OK), f"there is no program {words[0]}"
    if words[0] == "./dev":
        tasks = re.findall(r"(?m)^  (\w+)", subprocess.check_output([ROOT / "dev", "help"], text=True))
        bundles = os.listdir(ROOT / "tests/bundle/events") if "bundle" in words else []
        assert set(words[1:]) <= {"help", *tasks, *bundles}, "./dev has no such task"


class Process:
    def __init__(self, terminal, line, **streams):
        self.files = [terminal.cleanup.enter_context(tempfile.TemporaryFile("a+b")) for _ in range(2)]
        self.child = subprocess.Popen(
            ["bash", "-o", "pipefail", "-c", line], cwd=terminal.folder, env=terminal.env, start_new_session=True,
            **{"stdin": subprocess.DEVNULL, "stdout": self.files[0], "stderr": self.files[1], **streams})
        terminal.cleanup.callback(self.kill)

    def read(self, index):
        return os.pread(self.files[index].fileno(), 1 << 24, 0).decode(errors="replace")

    output = property(lambda self: self.read(0))
    remarks = property(lambda self: self.read(1))

    def wait_for(self, sign, what):
        until(lambda: sign() or self.child.poll() is not None, what)
        assert sign(), f"it ended without {what}:\n{self.remarks}"

    def finish(self, *statuses):
        assert self.child.wait(PATIENCE) in statuses, f"status {self.child.returncode}:\n{self.remarks}"
        assert not COMPLAINT.search(self.remarks), self.remarks
        return self.output

    def kill(self):
        if self.child.poll() is None:
            os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()


class Terminal:
    def __init__(self, cleanup):
        self.cleanup = cleanup
        self.folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory()))
        self.service = None
        self.ports = {}
        for name in "examples", "scales", "schema":
            shutil.copytree(ROOT / name, self.folder / name)
        shutil.copytree(BUILD / "examples", self.folder / "build/examples")
        (self.folder / "build/cli").symlink_to(BUILD / "cli")
        (self.folder / ".curlrc").write_text("fail\nshow-error\n")
        self.env = {**os.environ, "PATH": f"{BUILD / 'cli'}:{os.environ['PATH']}", "WEND_SOUNDFONT": "builtin",
                    "WEND_TOKEN": "", "TERM": "xterm", "LINES": "24", "COLUMNS": "80", "no_proxy": "*",
                    "XDG_CONFIG_HOME": str(self.folder), "CURL_HOME": str(self.folder)}

    def run(self, line):
        return Process(self, line).finish(0)

    def type_block(self, text):
        """Each line is a command, unless some start with `$`: then the others are what is seen below those."""
        text = text.replace("\\\n", "")
        for entry in re.split(r"(?m)^\$ ", text)[1:] if text.startswith("$ ") else text.splitlines():
            line, _, below = entry.partition("\n")
            try:
                self.type_line(line, below.rstrip().splitlines())
            except (AssertionError, subprocess.TimeoutExpired) as failure:
                raise AssertionError(f"{line}\n{failure}") from None

    def type_line(self, line, below=()):
        words = shlex.split(line, comments=True)
        if not words:
            return
        if Path(words[0]).name == "wend":
            with live_turn if words[1] in LIVE_COMMANDS else contextlib.nullcontext():
                way = {"play": self.play, "serve": self.serve, "jam": self.jam, "calibrate": self.jam}
                way.get(words[1], self.compare)(re.sub(r"\s+# .*", "", line), below)
        elif words[0] in ("curl", "oscsend"):
            self.compare(self.aim_at_service(line), below)
        elif words[0] == "export":
            self.run(line)
        elif words[0] in ("meson", "cc"):  # tests/install builds the examples against an installed library
            check_options(line)
            assert all((ROOT / word).exists() for word in words if word.startswith("examples/")), "no such example"
        else:
            assert "/" in words[0], "this test does not know how to run that"
            check_task(words)

    def compare(self, line, shown):
        output = self.run(line)
        assert not shown or output.splitlines() == shown, f"it prints:\n{output}"
        for name in re.findall(r" -o (\S+)", line):
            assert (self.folder / name).stat().st_size > 0, f"{name} is empty"

    def play(self, line, typed):
        process = Process(self, f"exec {line}", stdin=subprocess.PIPE)
        with process.child.stdin as keyboard:
            keyboard.write("".join(f"{command}\n" for command in typed).encode())
        process.wait_for(lambda: SOUND_ROW.search(process.output) or "waiting for MIDI Start" in process.remarks,
                         "a note")
        for command in typed:
            process.wait_for(lambda: command[0].isdigit() or command in process.output, command)
        process.child.send_signal(signal.SIGINT)
        process.finish(0, 128 + signal.SIGINT, -signal.SIGINT)

    def jam(self, line, shown):
        assert not shown, "a screen cannot be compared"
        ours, theirs = pty.openpty()
        self.cleanup.callback(os.close, ours)
        self.cleanup.callback(os.close, theirs)
        process = Process(self, f"exec {line}", stdin=theirs, stdout=theirs)
        screen = bytearray()

        def shows(text):
            while select.select([ours], [], [], 0)[0]:
                screen.extend(os.read(ours, 1 << 16))
            return text in screen

        process.wait_for(lambda: shows(b"quit"), "its keys on the screen")
        os.write(ours, b" w\x1b[27u")  # a tap on the grid, one in a lane, and Esc
        until(lambda: shows(b"") and process.child.poll() is not None, "it to quit")
        process.finish(0)

    def serve(self, line, shown):
        """It stays up for the page's later commands, on free ports in place of the usual ones."""
        self.stop_service()
        process = self.service = Process(self, f"exec {line.rstrip(' &')} --http 0 --osc 0")
        process.wait_for(lambda: "HTTP" in process.output, "its address")
        self.ports = dict(zip(("7440", "7441"), re.findall(r":(\d+)/", process.output)))
        self.run(self.aim_at_service("curl -s 127.0.0.1:7440/health"))
        assert not shown or process.output.splitlines() == [*map(self.aim_at_service, shown)], process.output

    def aim_at_service(self, line):
        assert self.service, "no `wend serve` comes before it on the page"
        line, count = re.subn(r"(127\.0\.0\.1|localhost)([: ])(744[01])",
                              lambda found: found[1] + found[2] + self.ports[found[3]], line)
        assert count, "it is not addressed to the service"
        return line

    def stop_service(self):
        service, self.service = self.service, None
        if service:
            with live_turn:
                service.child.terminate()
                service.finish(0)
