"""POST /render."""
import http.client
import json
import select
import shutil
import socket
import time
import unittest
from pathlib import Path

from service import HAS_AUDIO, PATIENCE, SONG, WEND, Case, main

CHANCE = "{params: {x: false}, tracks: {a: {steps: '0? 2? 4? 7?', rate: 1/8}, b: {steps: 0, when: x}}}"
# It keeps a worker busy for longer than the 5 s that another render may wait.
SLOW = {"song": {"tracks": {f"t{i}": {"steps": "0+2+4+6+8+10", "instrument": "strings", "cc": {"1": "0 99"}}
                            for i in range(15)}}, "bars": 88, "format": "flac", "sample_rate": 96000}


class Render(Case):
    def assert_same_as_command_line(self, order, *words):
        response = self.render(**order)
        if order.get("format") == "json":
            expected = self.wend("notes", *words, "--json").stdout
        else:
            name = "out." + order.get("format", "mid")
            self.assertEqual(self.wend("render", *words, "-o", name).returncode, 0)
            expected = (self.folder / name).read_bytes()
        self.assertEqual((response.status, response.read()), (200, expected))

    def test_it_gives_what_the_command_line_gives(self):
        self.serve(song=None)
        self.write("chance.yaml", CHANCE)
        self.write("take.script", "4 set x true\n3:1 end")
        for kind in "mid", "svg", "json":
            self.assert_same_as_command_line(
                {"song": CHANCE, "format": kind, "seed": 5, "tempo": 97.5, "script": "4 set x true\n3:1 end"},
                "chance.yaml", "--seed", 5, "--tempo", 97.5, "--script", "take.script")
        self.assert_same_as_command_line({"song": SONG, "seed": None}, "song.yaml")
        self.assert_same_as_command_line({"choose": "0 2 4", "bars": 2.0}, "--choose", "0 2 4", "--bars", 2)
        self.assert_same_as_command_line({"like": "0 2 4", "bars": 2}, "--like", "0 2 4", "--bars", 2)
        for kind in "mid", "json":
            self.assert_same_as_command_line({"tune": "jig", "theme": "0 4", "seed": 3, "format": kind},
                                             "--tune", "jig", "--theme", "0 4", "--seed", 3)
        warnings = json.loads(self.render(tune="jig", octave=9, leap=1).getheader("Wend-Warnings"))
        self.assertEqual([warning.split()[0] for warning in warnings], ["leap", "steps"])
        flags = {"scale": "F♯ minor", "octave": 3, "direction": "reverse", "rate": "1/8",
                 "instrument": "marimba", "channel": 3, "repeat": "2"}
        self.assert_same_as_command_line({"steps": "3 2 0", **flags}, "3 2 0",
                                         *(f"--{key}={value}" for key, value in flags.items()))
        self.assertEqual(self.render(song={"tracks": {"melody": {"steps": [3, 2]}}}, repeat=1).read(),
                         self.request("/render", '\ufeff{"steps": "3 2"}').read())

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_audio_too_and_the_font_loads_once(self):
        self.serve(song=None)
        for kind in "wav", "flac":
            self.assert_same_as_command_line({"steps": "0", "format": kind, "sample_rate": 8000},
                                             "0", "--sample-rate", 8000)
        font = self.folder / "font.sf2"
        shutil.copy(Path(WEND).parents[1] / "soundfonts/wend.sf2", font)
        self.serve("--soundfont", font, song=None)
        font.unlink()
        self.assertEqual(self.render(steps="0", format="ogg", sample_rate=8000).read(4), b"OggS")

    def test_a_drawn_seed_comes_back(self):
        self.serve(song=None)
        drawn = self.render(song=CHANCE, seed="random")
        self.assertEqual(self.render(song=CHANCE, seed=drawn.getheader("Wend-Seed")).read(), drawn.read())

    def test_it_leaves_the_served_song_alone(self):
        self.serve()
        self.assertEqual(self.render(song=SONG, script="0 set heat 5\n4 stop").status, 200)
        self.assertEqual(self.get("/state")["params"]["heat"], 1)

    def test_mistakes_are_explained(self):
        self.serve(song=None)
        for body, part in [
            ("", "<body>:1:"), ('{"steps": "0",}', "<body>:1:15"), ("[]", "JSON object"),
            (b'{"steps": "\xff"}', "<body>"), ('{"steps": "0\\u0000"}', "<body>"), ("[" * 100000, "<body>"),
            ('{"steps": "0", "steps": "1"}', "duplicate"),
            ("{}", "exactly one"), ('{"steps": "0", "song": "x"}', "exactly one"),
            ('{"step": "0"}', "did you mean `steps`"),
            ('{"x' + "é" * 40 + '": 0}', "unknown key"),
            ('{"steps": "0", "format": "aiff"}', "not `aiff`"),
            ('{"steps": "0", "bars": 1.5}', "whole number"),
            ('{"steps": "0 q"}', "<steps>:1:3: "),
            ('{"song": "tracks:\\n  a: {stps: 0}"}', "<song>:2:7: "),
            ('{"steps": "0", "script": "0 tap\\n1 frob"}', "<script>:2:3: "),
        ]:
            self.assert_refused(self.request("/render", body), 400, part)

    def test_it_can_name_no_file(self):
        self.write("one.scl", "one\n1\n2/1\n")
        self.serve()
        for order in [
            {"steps": "0", "scale": "C one.scl"},
            {"steps": "0", "script": "0 scale C one.scl"},
            {"steps": "0", "script": "0 load song.yaml"},
            {"song": "{soundfont: song.yaml, tracks: {a: {steps: 0}}}"},
            {"song": "{tracks: {a: {audio: song.yaml, bars: 1}}}"},
        ]:
            self.assert_refused(self.render(**order), 400, "may not name a file")
        self.assert_refused(self.render(song=SONG, script="0 reload"), 400, "not from a file")

    def test_length_and_density_have_limits(self):
        self.serve(song=None)
        for order, part in [
            ({"bars": 10**9}, "from 1 to 10000"),
            ({"script": "0 tap\n" * 11000}, "64 kB"),
            ({"bars": 1801}, "60 minutes"),
            ({"bars": 91, "format": "wav"}, "3 minutes"),
            ({"bars": 80, "format": "wav", "script": "300 tempo 20"}, "3 minutes"),
            ({"steps": None, "song": CHANCE, "script": "9999999 end"}, "60 minutes"),
            ({"bars": 1000, "steps": "0+1+2+3+4+5+6+7", "rate": "1/64"}, "200000 events"),
        ]:
            self.assert_refused(self.render(**{"steps": "0", **order}), 400, part)
        self.assertEqual(self.render(steps="0", bars=1799).status, 200)

    def test_work_has_a_limit_even_within_one_moment(self):
        """To their end, these seeks would take many minutes."""
        self.serve(song=None)
        clips = {f"c{i}": {"when": "bar < 0 or " * 80 + "bar > 0"} for i in range(20)}
        response = self.render(song={"tracks": {"a": {"steps": 0, "clips": clips}}}, script="0 seek 999999\n" * 4600)
        self.assert_refused(response, 400, "limit of 2 s of work")

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_a_full_pool_answers_503_and_all_else_goes_on(self):
        self.serve("--workers", 1)
        order = json.dumps({"steps": "0+2+4+6+8+10", "bars": 80, "format": "mp3"})
        connections = [http.client.HTTPConnection(*self.address, timeout=PATIENCE) for _ in range(66)]
        for connection in connections:
            self.addCleanup(connection.close)
            connection.request("POST", "/render", order)
        waiting, response = {each.sock: each for each in connections}, None
        while not response or response.status == 200:  # a slow client may see some finish first
            response = waiting.pop(select.select(list(waiting), [], [], PATIENCE)[0][0]).getresponse()
        self.assert_refused(response, 503, "busy")
        self.assertEqual(response.getheader("Retry-After"), "1")
        self.send("set heat 2")
        self.assertEqual(self.get("/state")["params"]["heat"], 2)
        self.stop(self.server)
        self.assertEqual(waiting.popitem()[1].getresponse().status, 503)

    def start_render(self, **request):
        connection = http.client.HTTPConnection(*self.address, timeout=PATIENCE)
        self.addCleanup(connection.close)
        connection.request("POST", "/render", json.dumps(request))
        return connection

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_a_render_ends_when_its_client_has_gone(self):
        self.serve("--workers", 1, song=None)
        running = self.start_render(**SLOW)
        self.assertFalse(select.select([running.sock], [], [], 0.3)[0])
        running.close()
        self.assertEqual(self.render(steps="0").status, 200)

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_a_render_leaves_the_queue_when_its_client_has_gone(self):
        self.serve("--workers", 1, song=None)
        running = self.start_render(**SLOW)
        self.assertFalse(select.select([running.sock], [], [], 0.3)[0])
        waiting = [self.start_render(**SLOW) for _ in range(65)]
        self.assertTrue(select.select([each.sock for each in waiting], [], [], PATIENCE)[0])  # one is refused
        for connection in waiting:
            connection.close()
        time.sleep(1)
        queued = self.start_render(steps="0")
        self.assertFalse(select.select([queued.sock], [], [], 0.3)[0])
        running.close()
        self.assertEqual(queued.getresponse().status, 200)

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_a_client_that_has_only_stopped_sending_gets_its_render(self):
        self.serve(song=None)
        request = {"steps": "0 2 4", "bars": 16, "format": "flac"}
        connection = self.start_render(**request)
        connection.sock.shutdown(socket.SHUT_WR)
        self.assertEqual(connection.getresponse().read(), self.render(**request).read())


if __name__ == "__main__":
    main()
