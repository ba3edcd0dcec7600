"""Starts `wend serve` on free ports of the loopback address, in a scratch folder."""
import http.client
import json
import os
import signal
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path
from urllib.parse import urlsplit

WEND = os.environ["WEND"]
HAS_AUDIO = os.environ.get("WEND_HAS_AUDIO") != "false"
ROOT = Path(__file__).resolve().parents[2]
PATIENCE = 30

# It is fast, so that no test waits long for a bar line.
SONG = """\
title: Round
tempo: 960
params:
  danger: false
  mode: [calm, wild]
  heat: {start: 1, range: 1..5}
walker: {start: hall, moves: 1/8}
paths:
  out: {from: hall, to: back yard, steps: 0 1 2}
tracks:
  tune: {walk: true}
  low end:
    octave: 2
    clips:
      slow: {when: heat <= 2, steps: 0 _}
      fast: {when: heat >= 3, steps: 0 4}
  alarm: {steps: 7, when: danger}
cues:
  gong: {steps: 0}
"""


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what() if callable(what) else what}"
        time.sleep(0.02)
    return result


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enter(tempfile.TemporaryDirectory()))
        self.write("song.yaml", SONG)
        self.env = {**os.environ, "WEND_SOUNDFONT": "builtin", "WEND_TOKEN": "",
                    "JACK_DEFAULT_SERVER": "wend-test-none", "JACK_NO_START_SERVER": "1"}

    def enter(self, context):
        self.addCleanup(context.__exit__, None, None, None)
        return context.__enter__()

    def write(self, name, text):
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, encoding="utf-8")

    def wend(self, *words):
        return subprocess.run([WEND, *map(str, words)], cwd=self.folder, env=self.env,
                              capture_output=True, timeout=PATIENCE)

    def serve(self, *words, song="song.yaml"):
        log = self.enter(open(self.folder / "log", "ab"))
        self.server = subprocess.Popen(
            [WEND, "serve", *([song] if song else []), "--no-audio", "--http", "0", "--osc", "0",
             *map(str, words)],
            cwd=self.folder, env=self.env, stdout=subprocess.PIPE, stderr=log, text=True)
        self.addCleanup(self.stop, self.server)
        self.url = (self.server.stdout.readline() or self.fail(self.said())).split()[1]
        self.address = urlsplit(self.url).hostname, urlsplit(self.url).port
        if song:
            self.osc_port = urlsplit(self.server.stdout.readline().split()[1]).port

    def stop(self, server):
        """Every test thus checks for a clean stop, and under a sanitizer for leaks."""
        if server.stdout.closed:
            return
        server.send_signal(signal.SIGTERM)
        try:
            self.assertEqual(server.wait(PATIENCE), 0, self.said())
        finally:
            server.kill()
            server.stdout.close()

    def crash(self):
        self.server.kill()
        self.server.communicate()

    def said(self):
        return (self.folder / "log").read_text(errors="replace")

    def request(self, path, body=None, method=None, **headers):
        connection = http.client.HTTPConnection(*self.address, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request(method or ("GET" if body is None else "POST"), path,
                           body.encode() if isinstance(body, str) else body, headers)
        return self.enter(connection.getresponse())

    def get(self, path, **headers):
        response = self.request(path, **headers)
        self.assertEqual(response.status, 200)
        return json.load(response)

    def send(self, commands):
        response = self.request("/command", commands)
        self.assertEqual(response.status, 200, response.read())

    def render(self, **order):
        return self.request("/render", json.dumps(order))

    def assert_refused(self, response, status, part):
        self.assertEqual(response.status, status)
        self.assertIn(part, json.load(response)["error"])

    def listen(self):
        stream = self.request("/events")
        self.assertEqual(stream.getheader("Content-Type"), "text/event-stream")
        return (json.loads(line[5:]) for line in stream if line.startswith(b"data:"))


def first(events, **fields):
    deadline = time.monotonic() + PATIENCE
    for event in events:
        if fields.items() <= event.items():
            return event
        assert time.monotonic() < deadline, f"waited in vain for {fields}"
    raise AssertionError(f"the events ended without {fields}")


def main():
    """Ends with a summary in libcheck's words, which ./dev counts."""
    result = unittest.main(exit=False).result
    print(f"Checks: {result.testsRun}, Failures: {len(result.failures)}, Errors: {len(result.errors)}")
    sys.exit(not result.wasSuccessful())
