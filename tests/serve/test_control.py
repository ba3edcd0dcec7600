"""Commands, state, events, --watch, and starting and stopping."""
import json
import os
import signal
import socket
import time

from service import SONG, Case, first, main, until


class Control(Case):
    def test_state_shows_a_command_at_once(self):
        self.serve()
        for heat in 2, 3, 4, 5, 1, 2.5:
            self.send(f"set heat {heat}")
            self.assertEqual(self.get("/state")["params"]["heat"], heat)
        self.send('set mode wild\r\nset danger on\r\nmute "low end"\nsolo tune\nvolume alarm 0.25\n'
                  "volume all 0.5\ntempo 900\nauto on\npause")
        state = self.get("/state")
        self.assertEqual(json.dumps(state["params"]), '{"danger": true, "mode": "wild", "heat": 2.5}')
        self.assertEqual([state[key] for key in ("solo", "volume", "tempo", "auto", "paused")],
                         ["tune", 0.5, 900, True, True])
        self.assertEqual({name: (track["muted"], track["volume"]) for name, track in state["tracks"].items()},
                         {"tune": (False, 1), "low end": (True, 1), "alarm": (False, 0.25)})

    def test_state_shows_at_once_what_only_events_tell(self):
        self.serve()
        for scale in ["E minor", "D dorian"] * 40:
            self.send(f"scale {scale}")
            self.assertEqual(self.get("/state")["scale"], scale)

    def test_state_has_the_trims(self):
        self.serve()
        self.send("trim music 0.5\ntrim tune 0 over 9s")
        self.assertEqual(self.get("/state")["trims"], [{"name": "music", "of": "bus", "level": 0.5},
                                                       {"name": "tune", "of": "track", "level": 0}])

    def test_state_has_the_chord(self):
        self.serve()
        for command, chord in ("chord F#-7", "F#m7"), ("chord off", None):
            self.send(command)
            self.assertEqual(self.get("/state")["chord"], chord)

    def test_events_that_are_lost_are_owned_up_to(self):
        self.serve()
        self.send("tap\n" * 260000 + "set heat 2")  # in one instant, far more than the engine's queue holds
        until(lambda: self.get("/state")["params"]["heat"] == 2, "the commands")
        self.stop(self.server)
        self.assertIn("events came too fast", self.said())

    def test_it_stops_in_the_middle_of_long_work(self):
        """To their end, these seeks would take many minutes."""
        self.serve()
        events = self.listen()
        self.send("seek 999999\n" * 80000)
        first(events, type="command")
        self.stop(self.server)

    def test_one_refused_command_stops_them_all(self):
        self.serve()
        response = self.request("/command", "set heat 4\nset moed wild")
        refusal = json.load(response)
        self.assertEqual((response.status, refusal["line"], refusal["column"]), (400, 2, 5))
        self.assertRegex(refusal["error"], "^<command>:2:5: .*mode")
        for body in "", '{"set": "heat"}', "set heat 4\0":
            self.assert_refused(self.request("/command", body), 400, "plain UTF-8 text")
        self.assert_refused(self.request("/command", b"set h\xe9at 4"), 400, "<command>")
        self.send("set danger true")
        self.assertEqual(self.get("/state")["params"], {"danger": True, "mode": "calm", "heat": 1})

    def test_clips_say_why(self):
        self.serve()
        events = self.listen()
        self.send("set heat 4")
        first(events, type="clip", clip="fast")
        self.send("scale E minor")
        first(events, type="scale")
        state = self.get("/state")
        low, alarm = state["tracks"]["low end"], state["tracks"]["alarm"]
        self.assertEqual((low["clip"], low["eligible"], low["holds"]), ("fast", ["fast"], True))
        self.assertIn("heat >= 3 holds", low["why"])
        self.assertEqual((alarm["clip"], alarm["holds"], state["scale"]), (None, False, "E minor"))

    def test_state_says_what_is_waiting_fading_and_held(self):
        self.write("song.yaml", """\
            tempo: 960
            params: {fight: {start: true, hold: 100 bars}, calm: true, wind: {start: 1, range: 0..4}}
            sections: {storm: {when: not calm, sync: 1000 bars}, rest: {}}
            walker: {start: a, moves: tap}
            paths: {ab: {from: a, to: b, steps: 0}, bc: {from: b, to: c, steps: 0 1}}
            tracks:
              pad: {steps: 0, when: calm, sync: now, fade: 1000 bars, volume: wind}
              "off": {silence: 1, clips: {a: {steps: 0}}}
            cues: {gong: {steps: 0, sync: 500 bars}}
            """)
        self.serve()
        until(lambda: self.get("/state")["beat"] > 0, "the start")
        self.send("set fight false\nset calm false\ncue gong\ngo c\nsolo off")
        state = until(lambda: (now := self.get("/state"))["upcoming"] and now, "the commands")
        self.assertEqual([(each["kind"], each["name"], round(each["beats"] + state["beat"]))
                          for each in state["upcoming"]], [("section", "storm", 4000), ("cue", "gong", 2000)])
        self.assertTrue(state["params"]["fight"] and 300 < state["clearing"]["fight"] <= 400)
        pad, silent = state["tracks"]["pad"], state["tracks"]["off"]
        self.assertEqual([pad[key] for key in ("clip", "fading", "volume_param", "volume_commanded")],
                         [None, "pad", "wind", False])
        self.assertEqual((pad["drew_silence"], silent["drew_silence"]), (False, True))
        self.assertIn("silence drawn with a chance of 100%", silent["why"])
        self.assertEqual((state["walker"]["goal_place"], state["solo"]), ("c", "off"))

        self.send("set fight true\nset calm true\nvolume pad 1\ngo bc\nunsolo\nseek 1")
        state = self.get("/state")
        self.assertEqual((state["upcoming"], state["clearing"], state["solo"]), ([], {}, None))
        self.assertEqual((state["walker"]["goal_place"], state["walker"]["goal_path"]), (None, "bc"))
        self.assertTrue(state["tracks"]["pad"]["volume_commanded"])

    def test_a_render_gives_its_warnings(self):
        self.serve(song=None)
        self.assertIn("outside keys", json.loads(self.render(steps="0 99").getheader("Wend-Warnings"))[0])
        song = {"tracks": {f"\u00e9{i}": {"steps": 0, "follow": "chords"} for i in range(120)}}
        header = self.render(song=song, bars=1).getheader("Wend-Warnings")
        self.assertTrue(len(header) <= 3000 and "no chords" in json.loads(header)[0])
        self.assertIsNone(self.render(steps="0").getheader("Wend-Warnings"))

    def test_song_lists_what_it_offers(self):
        self.serve()
        song = self.get("/song")
        self.assertEqual(song["params"][1:], [
            {"name": "mode", "kind": "choice", "start": "calm", "hold": False, "choices": ["calm", "wild"]},
            {"name": "heat", "kind": "number", "start": 1, "hold": False, "range": [1, 5]}])
        self.assertEqual([track["name"] for track in song["tracks"]], ["tune", "low end", "alarm"])
        self.assertEqual(song["tracks"][1]["clips"][0], {"name": "slow", "when": "heat <= 2", "weight": 1})
        self.assertEqual(song["cues"], [{"name": "gong", "trigger": None, "drums": False, "bus": "cues"}])
        self.assertEqual(song["paths"], [{"name": "out", "from": "hall", "to": "back yard", "slots": 3}])

    def test_answers_have_the_fields_that_openapi_gives(self):
        self.serve()
        api, song, state = self.get("/openapi.json"), self.get("/song"), self.get("/state")
        for name, answer in {"Song": song, "Track": song["tracks"][0], "Param": song["params"][0],
                             "State": state, "TrackState": state["tracks"]["tune"],
                             "Health": self.get("/health")}.items():
            self.assertCountEqual(api["components"]["schemas"][name]["required"], answer)
        for path, methods in api["paths"].items():
            self.assertEqual([self.request(path, method="OPTIONS").getheader("Allow").lower()], list(methods))
        for key in api["components"]["schemas"]["Order"]["properties"]:
            self.assert_refused(self.render(**{key: []}), 400, f"`{key}` must be")

    def test_every_listener_hears_the_same_to_the_end(self):
        self.serve()
        listeners = [self.listen() for _ in range(3)]
        self.request("/events").close()
        self.send("cue gong")
        heard = [[first(events, type="cue")] for events in listeners]
        self.server.send_signal(signal.SIGTERM)
        for story, events in zip(heard, listeners):
            story += events
        self.assertEqual(self.server.wait(), 0)
        self.assertEqual(heard[0][-1]["type"], "end")
        self.assertEqual(heard[1:], [heard[0]] * 2)
        gong = [event["type"] for event in heard[0] if event.get("track") == "gong"]
        self.assertEqual(gong.count("note"), gong.count("note_off"))

    def test_a_listener_that_does_not_read_is_dropped(self):
        chord = "+".join(map(str, range(-14, 14)))
        self.write("dense.yaml", f"{{tempo: 2000, tracks: {{a: {{rate: 1/64, steps: {chord}}}}}}}")
        self.serve(song="dense.yaml")
        stalled = self.enter(socket.socket())
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.settimeout(30)
        stalled.connect(self.address)
        stalled.sendall(b"GET /events HTTP/1.0\r\n\r\n")
        stalled.recv(1)
        # Bytes are counted, not beats: a busy machine loses events, and may drop this reader too.
        passed = 0
        while passed < 2 << 20:
            with self.request("/events") as stream:
                passed += len(stream.read(1 << 18))
        self.assertLess(len(self.enter(stalled.makefile("rb")).read(1 << 20)), 1 << 20)
        self.send("tempo 20")  # or on a busy machine a listener that does read is dropped too
        until(lambda: self.get("/state")["tempo"] == 20, "the slower tempo")
        self.assertTrue(first(self.listen(), type="note"))

    def test_a_script_is_scheduled_and_its_end_ends_the_service(self):
        self.serve("--record", "take.script")
        events = self.listen()
        self.send("\ufeff# one whose time has passed is for now\n0 set heat 2\n100000 set heat 5")
        self.assertEqual(self.get("/state")["params"]["heat"], 2)
        self.send("end")
        first(events, type="end")
        self.assertEqual(self.server.wait(), 0)
        self.assertIn(" set heat 2\n", (self.folder / "take.script").read_text())

    def test_watch_follows_saves_of_every_kind(self):
        self.serve("--watch")
        events = self.listen()
        self.send('go "back yard"\nset heat 3')
        first(events, type="arrive")
        self.write("song.yaml", SONG + "tmpo: 3\n")
        self.assertIn("song.yaml:20:1: ", first(events, type="watch")["error"])
        self.assertIn("tmpo", self.get("/state")["watch_error"])
        first(events, type="note")

        self.write("new.tmp", SONG.replace("Round", "Square"))
        os.replace(self.folder / "new.tmp", self.folder / "song.yaml")
        first(events, type="load", title="Square")
        state = until(lambda: (now := self.get("/state"))["loads"] == 1 and now, "the new version")
        self.assertEqual((state["watch_error"], state["params"]["heat"], state["walker"]),
                         (None, 3, {"place": "back yard", "path": "out", "offset": 3,
                                    "goal_place": None, "goal_path": None}))

        self.write("other.yaml", SONG)
        self.send("load other.yaml")
        first(events, type="load", title="Round")
        self.write("other.yaml", SONG.replace("Round", "Rondo"))
        first(events, type="load", title="Rondo")

    def test_watch_sees_a_save_made_while_a_load_waits(self):
        self.serve("--watch")
        events = self.listen()
        self.write("other.yaml", SONG)
        self.send("load other.yaml 2 bars")
        time.sleep(0.02)  # a file's time is coarse
        self.write("other.yaml", SONG.replace("Round", "Rondo"))
        first(events, type="load", title="Rondo")

    def test_watch_follows_a_tuning(self):
        self.write("odd.scl", "Odd\n2\n3/2\n2/1\n")
        self.write("odd.yaml", "{tempo: 960, scale: A odd.scl, tracks: {a: {steps: 1}}}")
        self.serve("--watch")
        events = self.listen()
        self.send("load odd.yaml now")
        first(events, type="load")
        fifth = first(events, type="note")["key"]
        self.write("odd.scl", "Odd\n2\n4/3\n2/1\n")
        first(events, type="note", key=fifth - 2)

    def test_with_no_song(self):
        self.serve(song=None)
        self.assertFalse(self.get("/health")["song"])
        self.assertIn(b"Audition", self.request("/").read())
        for path, body in ("/state", None), ("/song", None), ("/events", None), ("/command", "tap"):
            self.assert_refused(self.request(path, body), 404, "needs a song")

    def test_a_port_that_is_taken_is_explained(self):
        self.serve()
        for flag, ports in ("--http", (self.address[1], 0)), ("--osc", (0, self.osc_port)):
            result = self.wend("serve", "song.yaml", "--no-audio", "--http", ports[0], "--osc", ports[1])
            self.assertEqual(result.returncode, 1)
            self.assertIn(f"another port with {flag}", result.stderr.decode())

    def test_wrong_flags(self):
        for words, status, part in [
            (["--watch"], 2, "--watch needs a song"),
            (["0 1 2", "--watch", "--no-audio"], 2, "--watch needs a song file"),
            (["--listen", "127.0.0.1"], 2, "WEND_TOKEN"),
            (["--listen", "127.0.0.1:80", "--token", "t"], 1, "without a port"),
            (["--token", ""], 1, "ASCII"),
            (["--allow-origin", "*"], 1, "one site"),
            (["--workers", "0"], 1, "from 1 to 64"),
        ]:
            result = self.wend("serve", "--http", 0, "--osc", 0, *words)
            self.assertEqual(result.returncode, status, words)
            self.assertIn(part, result.stderr.decode())


if __name__ == "__main__":
    main()
