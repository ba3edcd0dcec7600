"""Programs in a desktop session that is private to one test, with its own PipeWire if it asks."""
import os
import pathlib
import subprocess
import tempfile
import time
import unittest

WEND = os.environ["WEND"]
PATIENCE = int(os.environ.get("PATIENCE", 60))  # seconds

# WirePlumber must leave the machine's own devices alone. The first two are for 0.4, the last for 0.5.
NO_DEVICES = {
    "main.lua.d/90-enable-all.lua": 'load_module("metadata") device_defaults.enable()\n',
    "bluetooth.lua.d/90-enable-all.lua": "",
    "wireplumber.conf.d/test.conf": "wireplumber.profiles = {main = {hardware.audio = disabled, "
                                    "hardware.bluetooth = disabled, hardware.video-capture = disabled}}",
}
MIDI_BRIDGE = {"main.lua.d/91-midi.lua": 'load_monitor("alsa-midi", {properties = {}})\n'}


def until(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(0.05)
    return result


class Program(subprocess.Popen):
    """Its output and errors go to one file."""

    def __init__(self, words, log, **options):
        self.log = log
        with log.open("wb") as out:
            super().__init__(words, **{"stdin": subprocess.PIPE, "stdout": out, "stderr": out, **options})

    def text(self):
        return self.log.read_text()

    def await_text(self, part, count=1):
        try:
            until(lambda: self.text().count(part) >= count, f'"{part}"')
        except AssertionError as error:
            raise AssertionError(f"{error} in:\n{self.text()[-2000:]}") from None

    def send(self, line):
        self.stdin.write(f"{line}\n".encode())
        self.stdin.flush()

    def finish(self):
        self.send("stop")
        return self.wait(PATIENCE)

    def end(self):
        self.kill()
        self.__exit__(None, None, None)


class Desktop(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory(prefix="wend-")
        self.addCleanup(folder.cleanup)
        self.folder = pathlib.Path(folder.name)
        self.started = 0
        self.environment = {
            **{name: value for name, value in os.environ.items() if name == "PATH" or name.endswith("SAN_OPTIONS")},
            "HOME": folder.name, "XDG_RUNTIME_DIR": folder.name, "PULSE_SERVER": f"unix:{folder.name}/pulse/native",
            "DBUS_SESSION_BUS_ADDRESS": "disabled:", "DBUS_SYSTEM_BUS_ADDRESS": "disabled:", "DISABLE_RTKIT": "1",
            "JACK_DEFAULT_SERVER": self.folder.name, "ALSA_CONFIG_PATH": os.devnull,
        }

    def start(self, *words, **options):
        self.started += 1
        program = Program(words, self.folder / f"{self.started}.log", env=self.environment, cwd=self.folder, **options)
        self.addCleanup(program.end)
        return program

    def output(self, *words):
        return subprocess.run(words, env=self.environment, cwd=self.folder, timeout=PATIENCE, text=True,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT).stdout

    def start_pipewire(self, midi_bridge=False):
        for name, text in {**NO_DEVICES, **(MIDI_BRIDGE if midi_bridge else {})}.items():
            path = self.folder / ".config/wireplumber" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        server = self.start("pipewire")
        until(lambda: "core.name" in self.output("pw-cli", "info", "0"), "PipeWire")
        self.start("wireplumber")
        until(lambda: "Found" in self.output("pw-metadata"), "WirePlumber")
        return server
