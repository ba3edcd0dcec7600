"""The program on ALSA's sequencer. These change the machine's USB devices, so only ./run starts them."""
import fcntl
import os
import pathlib
import re
import signal
import statistics
import subprocess
import sys
import threading
import time
import unittest

sys.path.append(str(pathlib.Path(__file__).parent.parent / "player"))
from desktop import PATIENCE, WEND, Desktop, until  # noqa: E402

CLIENTS = pathlib.Path("/proc/asound/seq/clients")
USB_SWITCH = pathlib.Path("/sys/bus/usb/devices/1-1/authorized")
DRONE = "tracks: {drone: {steps: 0, rate: 2 bars, gate: 1}, arp: {steps: 1 2 3 4, rate: 1/16}}"


def setUpModule():
    """Makes a USB MIDI device and plugs it into this same machine. Its own end of the cable is the port f_midi."""
    gadget = pathlib.Path("/sys/kernel/config/usb_gadget/synth")
    for folder in ("strings/0x409", "configs/only.1", "functions/midi.only"):
        (gadget / folder).mkdir(parents=True)
    (gadget / "configs/only.1/midi").symlink_to(gadget / "functions/midi.only")
    for name, value in {"idVendor": "0x1d6b", "idProduct": "0x0104", "strings/0x409/product": "Minilogue",
                        "UDC": "dummy_udc.0"}.items():
        (gadget / name).write_text(value)
    until(lambda: "Minilogue MIDI" in CLIENTS.read_text(), "the USB device")


def sounding(listener):
    states = {(channel, key): state for state, channel, key in re.findall(r"Note (\w+) +(\d+), note (\d+)",
                                                                          listener.text())}
    return [voice for voice, state in states.items() if state == "on"]


class Sequencer(Desktop):
    def setUp(self):
        super().setUp()
        del self.environment["ALSA_CONFIG_PATH"]
        (self.folder / "drone.yaml").write_text(DRONE)

    def listen(self, *words):
        listener = self.start("stdbuf", "-oL", "aseqdump", *words)
        listener.await_text("Source")
        return listener

    def assert_ends_cleanly(self, player, listener):
        self.assertEqual(player.finish(), 0)
        until(lambda: not sounding(listener), "the last note-off")

    def test_every_note_and_pulse_reaches_a_usb_synth_in_order(self):
        synth = self.listen("-p", "f_midi")
        (self.folder / "repeats.yaml").write_text("tracks: {a: {steps: 0 0 1 1 2 2, gate: 1}}")
        for run in range(1, 11):
            self.output(WEND, "play", "repeats.yaml", "--repeat", "1", "--tempo", "480", "--port", "minilogue",
                        "--clock-out")
            synth.await_text("Stop", run)
        synth.await_text("Note off", 60)
        self.assertEqual(re.findall(r"Note (\w+)", synth.text()), ["on", "off"] * 60)
        self.assertEqual(synth.text().count("Clock"), 1440)

    def test_an_input_is_followed(self):
        follower = self.start(WEND, "play", "0 1 2 3", "--clock-in", "minilogue", "--port", "through", "--json")
        follower.await_text("waiting")
        self.start(WEND, "play", "0", "--loop", "--port", "f_midi", "--clock-out")
        self.assertEqual(follower.wait(PATIENCE), 0)
        self.assertEqual(follower.text().count('"type":"note"'), 4)

    def test_a_cut_connection_is_made_again(self):
        synth = self.listen()
        player = self.start(WEND, "play", "drone.yaml", "--port", "aseqdump", "--in", "minilogue")
        synth.await_text("Note on")
        self.output("aconnect", "-x")
        player.await_text("is back", 2)
        synth.await_text("Note on", synth.text().count("Note on") + 2)
        self.assert_ends_cleanly(player, synth)

    def test_an_unplugged_synth_is_found_again(self):
        synth = self.listen("-p", "f_midi")
        player = self.start(WEND, "play", "drone.yaml", "--port", "minilogue")
        synth.await_text("Note on")
        USB_SWITCH.write_text("0")
        player.await_text("lost the MIDI port")
        USB_SWITCH.write_text("1")
        player.await_text("is back")
        synth.await_text("Note on", synth.text().count("Note on") + 2)
        self.assert_ends_cleanly(player, synth)

    def test_a_restarted_fluidsynth_is_found_again(self):
        def start_synth():
            synth = self.start("fluidsynth", "-m", "alsa_seq", "-a", "file", "-T", "raw", "-r", "8000",
                               "-R", "0", "-C", "0", "-o", f"audio.file.name={os.devnull}",
                               "-o", "synth.default-soundfont=")
            until(lambda: f"port ({synth.pid}:" in CLIENTS.read_text(), "FluidSynth")
            return synth
        first = start_synth()
        player = self.start(WEND, "play", "drone.yaml", "--port", "fluid")
        player.await_text("playing")
        first.end()
        player.await_text(f"({start_synth().pid}:0)")
        self.assertIn("is back", player.text())

    def test_a_frozen_listener_disturbs_no_other_and_is_left_no_note(self):
        player = self.start(WEND, "play", "drone.yaml", "--virtual", "Out", "--clock-out")
        player.await_text("playing")
        frozen, healthy = self.listen("-p", "wend"), self.listen("-p", "wend")
        frozen.await_text("Note on", 2)
        frozen.send_signal(signal.SIGSTOP)
        player.await_text("has stopped reading")
        healthy.await_text("Note on", healthy.text().count("Note on") + 4)
        player.send("pause")
        healthy.await_text("Stop")
        offs = frozen.text().count("Note off")
        frozen.send_signal(signal.SIGCONT)
        until(lambda: frozen.text().count("Note off") > offs and not sounding(frozen), "the frozen listener's offs")
        self.assert_ends_cleanly(player, healthy)
        self.assertEqual(player.text().count("has stopped reading"), 1)

    def test_a_frozen_synth_is_set_up_again_when_it_reads_on(self):
        synth = self.listen()
        player = self.start(WEND, "play", "0", "--rate", "1/16", "--loop", "--instrument", "5", "--port", "aseqdump",
                            "--clock-out")
        synth.await_text("Program change")
        synth.send_signal(signal.SIGSTOP)
        player.await_text("has stopped reading")
        synth.send_signal(signal.SIGCONT)
        synth.await_text("Program change", 2)
        synth.await_text("Continue")
        self.assert_ends_cleanly(player, synth)

    def test_panic_ends_every_key(self):
        synth = self.listen("-p", "f_midi")
        self.output(WEND, "panic", "--port", "minilogue")
        synth.await_text("Note off", 2048)

    def test_a_port_that_pipewire_mirrors_is_one_port(self):
        self.start_pipewire(midi_bridge=True)
        until(lambda: "Midi-Bridge:Minilogue" in self.output("pw-link", "-i"), "the bridge")
        self.assertEqual(self.output("pw-jack", WEND, "ports").count("Minilogue MIDI"), 1)
        synth = self.listen("-p", "f_midi")
        for name in ("Minilogue", "Midi-Bridge:Minilogue"):
            player = self.start("pw-jack", WEND, "play", "drone.yaml", "--port", name, "--in", "Minilogue")
            player.await_text(f"playing on MIDI port {name}")
            synth.await_text("Note on", synth.text().count("Note on") + 2)
            self.assert_ends_cleanly(player, synth)

    def test_the_synth_on_pulseaudio_keeps_time_with_a_port(self):
        (self.folder / "pair.yaml").write_text(
            "tempo: 60\ntracks: {port: {steps: 0, port: a, channel: 2}, synth: {drums: {rim: x}, rate: 1/4}}")
        for buffer in (4096, 32768):
            offsets = self.measure_offsets(buffer)
            print(f"\nbuffer {buffer / 192:.0f} ms: the synth is {statistics.median(offsets):+.1f} ms after the port "
                  f"(median of {len(offsets)}; {min(offsets):+.1f} to {max(offsets):+.1f})", file=sys.stderr)
            self.assertLess(abs(statistics.median(offsets)), 15)

    def measure_offsets(self, buffer):
        """The sound card is a pipe of `buffer` bytes, read at 48 kHz. A sample is heard when it is read."""
        server = self.start("pulseaudio", "-n", "--exit-idle-time=-1", "-L", "module-native-protocol-unix", "-L",
                            f"module-pipe-sink file={self.folder}/card{buffer} format=s16le rate=48000 channels=2")
        until(lambda: "pipe" in self.output("pactl", "list", "short", "sinks"), "PulseAudio")
        port = self.start("stdbuf", "-oL", "aseqdump", stdout=subprocess.PIPE)
        port.stdout.readline()
        notes, sounds = [], []
        threading.Thread(target=time_notes, args=(port.stdout, notes), daemon=True).start()
        threading.Thread(target=time_sounds, args=(self.folder / f"card{buffer}", buffer, sounds), daemon=True).start()
        self.output(WEND, "play", "pair.yaml", "--port", "a=aseqdump", "--bars", "4", "--soundfont", "builtin")
        for program in (port, server):
            program.terminate()
            program.wait()
        return [1000 * min((sound - note for sound in sounds), key=abs) for note in notes]


def time_notes(lines, times):
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(20))
    for line in lines:
        if b"Note on" in line:
            times.append(time.monotonic())


def time_sounds(path, buffer, times):
    os.sched_setscheduler(0, os.SCHED_FIFO, os.sched_param(20))
    with open(path, "rb", buffering=0) as card:
        while not resize(card, buffer):
            card.read(1 << 16)
        due = time.monotonic()
        while block := card.read(384):
            now = time.monotonic()
            loud = re.search(rb"[^\x00\xff]", block[1::2])
            if loud and (not times or now - times[-1] > 0.7):
                times.append(now + loud.start() / 96000)
            due = max(due + len(block) / 192000, now - 0.01)
            time.sleep(max(0, due - time.monotonic()))


def resize(pipe, size):
    try:
        return fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, size)
    except OSError:  # it holds more than that
        return False


if __name__ == "__main__":
    unittest.main()
