"""The program on a real PipeWire server, through its JACK library and through its PulseAudio socket."""
import json
import time
import unittest

from desktop import PATIENCE, WEND, Desktop, until

LOOP = ("play", "0 2 4", "--loop", "--soundfont", "builtin")
# PipeWire's JACK library leaks its ports. The tests on jackd look for leaks in the same code of ours.
PW_JACK = ("env", "LSAN_OPTIONS=detect_leaks=0", "pw-jack")


class PipeWire(Desktop):
    def setUp(self):
        super().setUp()
        self.server = self.start_pipewire()

    def add_sink(self, name):
        self.output("pw-cli", "create-node", "adapter", json.dumps({
            "factory.name": "support.null-audio-sink", "media.class": "Audio/Sink", "node.name": name,
            "audio.position": "FL,FR", "object.linger": True}))
        until(lambda: f"{name}:playback_FR" in self.output("pw-link", "-i"), f"the sink {name}")

    def set_default(self, name):
        self.output("pw-metadata", "0", "default.configured.audio.sink", json.dumps({"name": name}),
                    "Spa:String:JSON")
        until(lambda: name in self.output("pw-metadata", "0", "default.audio.sink"), "the new default")

    def remove_sink(self, name):
        self.output("pw-cli", "destroy", name)

    def plays_on(self, name):
        links = self.output("pw-link", "-l")
        return all(f"-> {name}:playback_{side}" in links for side in ("FL", "FR"))

    def test_jack_sound_moves_to_the_new_default_when_its_device_goes(self):
        for name in ("monitor", "speakers", "headphones"):
            self.add_sink(name)
        self.set_default("headphones")
        player = self.start(*PW_JACK, WEND, *LOOP)
        player.await_text("(JACK,")
        until(lambda: self.plays_on("headphones"), "the first connection")
        self.set_default("speakers")
        self.remove_sink("headphones")
        player.await_text('the sound has moved to "speakers"')
        until(lambda: self.plays_on("speakers"), "the second connection")
        self.assertEqual(player.finish(), 0)

    def test_jack_sound_waits_for_a_device_when_the_last_goes(self):
        self.add_sink("headphones")
        player = self.start(*PW_JACK, WEND, *LOOP)
        player.await_text("(JACK,")
        self.remove_sink("headphones")
        player.await_text("there is no sound device")
        self.add_sink("headphones")
        until(lambda: self.plays_on("headphones"), "the connection")
        self.assertEqual(player.finish(), 0)
        self.assertEqual(player.text().count("there is no sound device"), 1)

    def test_jack_outputs_that_were_disconnected_by_hand_stay_so(self):
        self.add_sink("speakers")
        player = self.start(*PW_JACK, WEND, *LOOP, "--json", "--tempo", "240")
        until(lambda: self.plays_on("speakers"), "the connection")
        self.output("pw-link", "-d", "wend:left", "speakers:playback_FL")
        player.await_text('"note"', player.text().count('"note"') + 3)
        self.assertFalse(self.plays_on("speakers"))
        self.assertNotIn("warning", player.text())

    def test_the_song_keeps_its_speed_when_jacks_rate_changes(self):
        self.add_sink("speakers")
        player = self.start(*PW_JACK, WEND, *LOOP, "--json", "--tempo", "240")
        player.await_text('"note"')
        began = time.monotonic()
        self.output("pw-metadata", "-n", "settings", "0", "clock.force-rate", "192000")
        before = player.text().count('"note"')
        player.await_text('"note"', before + 12)
        self.assertGreater(time.monotonic() - began, 2)  # at the old rate's frames they would take 0.75 s
        self.assertEqual(player.finish(), 0)

    def test_a_mixer_shows_wend_and_a_server_that_dies_is_reported(self):
        self.add_sink("speakers")
        self.start("pipewire-pulse")
        until(lambda: "speakers" in self.output("pactl", "list", "short", "sinks"), "the PulseAudio socket")
        player = self.start(WEND, *LOOP, "--json")
        player.await_text('"note"')
        self.assertIn("(PulseAudio,", player.text())
        self.assertIn('application.name = "Wend"', self.output("pactl", "list", "sink-inputs"))
        self.server.kill()
        self.assertEqual(player.wait(PATIENCE), 1)
        self.assertIn("the PulseAudio server has stopped", player.text())


if __name__ == "__main__":
    unittest.main()
