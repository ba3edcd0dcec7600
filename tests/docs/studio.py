"""A JACK server on its dummy driver, with a MIDI port for each instrument that the manual names."""
import contextlib
import ctypes
import ctypes.util
import os
import re
import subprocess
import time
import zlib

PATIENCE = 60
NO_START_SERVER = 1
TAKES_MIDI, SENDS_MIDI = 1, 2


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.01)
    return result


def ports_named_in(commands):
    def names(flags):
        return {name.strip('"').lower() for name in re.findall(f'(?:{flags}) (?:\\w+=)?("[^"]+"|[\\w-]+)', commands)}
    return ([(f"{name} in", TAKES_MIDI) for name in names("--port")] +
            [(f"{name} out", SENDS_MIDI) for name in names("--in|--clock-in")])


@contextlib.contextmanager
def client_with(ports):
    jack = ctypes.CDLL(ctypes.util.find_library("jack"))
    jack.jack_client_open.restype = jack.jack_port_register.restype = ctypes.c_void_p
    ignore = ctypes.CFUNCTYPE(None, ctypes.c_char_p)(lambda message: None)
    jack.jack_set_error_function(ignore)
    client = ctypes.c_void_p(until(lambda: jack.jack_client_open(b"studio", NO_START_SERVER, None), "jackd"))
    try:
        for name, way in ports:
            assert jack.jack_port_register(client, name.encode(), b"8 bit raw midi", ctypes.c_ulong(way),
                                           ctypes.c_ulong(0)), name
        assert jack.jack_activate(client) == 0
        yield
    finally:
        jack.jack_client_close(client)
        jack.jack_set_error_function(None)


@contextlib.contextmanager
def studio(build, commands):
    # A server that is killed keeps one of the machine's eight slots until another of its name starts.
    name = f"wend-docs-{zlib.crc32(bytes(build)):08x}"
    # With no configuration ALSA has no devices, so `wend panic` reaches no real synth.
    os.environ.update(JACK_DEFAULT_SERVER=name, JACK_NO_AUDIO_RESERVATION="1", ALSA_CONFIG_PATH=os.devnull)
    # It keeps Python's deafness to SIGPIPE, or a client that leaves while it shuts down would kill it.
    server = subprocess.Popen(["jackd", "-n", name, "-r", "-S", "-d", "dummy", "-r", "48000", "-p", "512"],
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, restore_signals=False)
    try:
        with client_with(ports_named_in(commands)):
            yield
    finally:
        server.terminate()
        server.wait()
