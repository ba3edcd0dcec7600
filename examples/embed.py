#!/usr/bin/env python3
"""Wend from Python, by ctypes. Import Engine, or run: embed.py SONG COMMANDS OUT.wav"""

import ctypes.util
import json
import os
import sys
import wave
from array import array
from collections.abc import Iterator
from contextlib import ExitStack, closing
from ctypes import POINTER, byref, c_char_p, c_double, c_int, c_size_t, c_uint32, c_void_p
from typing import Any


class WendError(Exception):
    """A song, font or command was refused. The text says where and why."""


class _Diagnostic(ctypes.Structure):
    _fields_ = [("status", c_int), ("line", c_uint32), ("column", c_uint32),
                ("file", c_char_p), ("message", c_char_p), ("text", c_char_p)]


class _EngineOptions(ctypes.Structure):
    _fields_ = [("size", c_size_t), ("lengths_and_capacity", c_uint32 * 4), ("clock_events", ctypes.c_bool),
                ("watchdog", c_void_p), ("user", c_void_p), ("streams", c_int)]


_STREAMS_IN_RENDER = 2  # leaves no gap, however fast render() is called
_library = ctypes.CDLL(ctypes.util.find_library("wend") or "libwend.so.0")


def _bind(name: str, result: Any, *arguments: Any) -> Any:
    return ctypes.CFUNCTYPE(result, *arguments)((f"wend_{name}", _library))


_Out = POINTER(c_void_p)
_diagnostics_new = _bind("diagnostics_new", c_void_p)
_diagnostics_get = _bind("diagnostics_get", POINTER(_Diagnostic), c_void_p, c_size_t)
_diagnostics_free = _bind("diagnostics_free", None, c_void_p)
_status_text = _bind("status_text", c_char_p, c_int)
_song_load_file = _bind("song_load_file", c_int, c_char_p, c_void_p, _Out, c_void_p)
_song_release = _bind("song_release", None, c_void_p)
_font_load_file = _bind("font_load_file", c_int, c_char_p, _Out, c_void_p)
_font_release = _bind("font_release", None, c_void_p)
_engine_new = _bind("engine_new", c_int, c_void_p, c_void_p, _Out, c_void_p)
_engine_free = _bind("engine_free", None, c_void_p)
_engine_use_synth = _bind("engine_use_synth", c_int, c_void_p, c_void_p, c_uint32, c_void_p)
_engine_send = _bind("engine_send", c_int, c_void_p, c_char_p, c_void_p)
_engine_save = _bind("engine_save", c_int, c_void_p, _Out, c_void_p)
_engine_restore = _bind("engine_restore_adapted", c_int, c_void_p, c_char_p, c_size_t, c_void_p)
_free = _bind("free", None, c_void_p)
_engine_advance = _bind("engine_advance", None, c_void_p, c_double, c_double)
_engine_render = _bind("engine_render", None, c_void_p, c_void_p, c_uint32, c_double)
_engine_poll = _bind("engine_poll", c_void_p, c_void_p)
_event_to_json = _bind("event_to_json", c_size_t, c_void_p, c_char_p, c_size_t)


def _call(function: Any, *arguments: Any) -> list[str]:
    """Calls a function whose last argument is a list of diagnostics. Raises its errors, or returns its warnings."""
    diagnostics = _diagnostics_new()
    try:
        status = function(*arguments, diagnostics)
        lines: list[str] = []
        while entry := _diagnostics_get(diagnostics, len(lines)):
            lines.append(entry.contents.text.decode(errors="replace"))
        if status:
            raise WendError("\n".join(lines) or _status_text(status).decode())
        return lines
    finally:
        _diagnostics_free(diagnostics)


class Engine:
    """Performs a song. With a sample rate, render() moves time on; without one, advance()."""

    def __init__(self, path: str, sample_rate: int = 0, font_path: str = "builtin") -> None:
        song, font, self._engine = c_void_p(), c_void_p(), c_void_p()
        try:
            _call(_song_load_file, os.fsencode(path), None, byref(song))
            options = _EngineOptions(size=ctypes.sizeof(_EngineOptions), streams=_STREAMS_IN_RENDER)
            _call(_engine_new, song, byref(options), byref(self._engine))
            if sample_rate:
                _call(_font_load_file, os.fsencode(font_path), byref(font))
                _call(_engine_use_synth, self._engine, font, sample_rate)
        except WendError:
            self.close()
            raise
        finally:
            _font_release(font)  # the engine has a hold of its own on each
            _song_release(song)

    def close(self) -> None:
        _engine_free(self._engine)
        self._engine = c_void_p()

    @property
    def _handle(self) -> c_void_p:
        if not self._engine:
            raise ValueError("the engine is closed")
        return self._engine

    def send(self, commands: str) -> None:
        _call(_engine_send, self._handle, commands.encode())

    def save(self) -> bytes:
        text = c_void_p()
        _call(_engine_save, self._handle, byref(text))
        try:
            return ctypes.string_at(text)
        finally:
            _free(text)

    def restore(self, save: bytes) -> list[str]:
        """Goes on from a save, even one from before an edit of the song. Returns a warning for each thing dropped."""
        return _call(_engine_restore, self._handle, save, len(save))

    def advance(self, seconds: float) -> None:
        _engine_advance(self._handle, seconds, 0)

    def render(self, frames: int) -> "array[float]":
        """The next frames, as interleaved stereo in -1..1."""
        samples = array("f", [0.0]) * (2 * frames)
        _engine_render(self._handle, samples.buffer_info()[0], frames, 0)
        return samples

    def events(self) -> Iterator[dict[str, Any]]:
        """Those that are waiting. As JSON, they need none of WendEvent's layout."""
        while event := _engine_poll(self._handle):
            text = ctypes.create_string_buffer(_event_to_json(event, None, 0) + 1)
            _event_to_json(event, text, len(text))
            yield json.loads(text.value)


def record(song: str, commands: str, path: str, seconds: int = 4, rate: int = 48000) -> None:
    """Writes the start of a song to a WAV file, and prints its notes."""
    with ExitStack() as stack:
        engine = stack.enter_context(closing(Engine(song, rate)))
        engine.send(commands)
        out = stack.enter_context(wave.open(path, "wb"))
        out.setparams((2, 2, rate, 0, "NONE", ""))
        for _ in range(seconds):
            out.writeframes(array("h", (round(32767 * x) for x in engine.render(rate))).tobytes())
            for event in engine.events():
                if event["type"] == "note":
                    print(f"{event['track']} plays {event['name']}")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        record(sys.argv[1], sys.argv[2], sys.argv[3])
    except (WendError, OSError) as error:
        sys.exit(str(error))
