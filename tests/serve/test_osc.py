"""OSC, with a client that encodes its own packets."""
import random
import socket
import struct
import time

from service import PATIENCE, Case, first, main

NTP_EPOCH = 2208988800


def padded(text):
    data = text.encode()
    return data + bytes(4 - len(data) % 4)


def message(address, *values):
    tags, data = ",", b""
    for value in values:
        tags += {bool: "T" if value else "F", int: "i", float: "f", str: "s"}[type(value)]
        if tags[-1] in "if":
            data += struct.pack(">" + tags[-1], value)
        elif tags[-1] == "s":
            data += padded(value)
    return padded(address) + padded(tags) + data


def bundle(when, *parts):
    tag = 1 if when is None else int((when + NTP_EPOCH) * 2**32) % 2**64
    return b"#bundle\0" + struct.pack(">Q", tag) + b"".join(struct.pack(">i", len(p)) + p for p in parts)


def decode(data):
    def string():
        nonlocal data
        text = data[:data.index(0)]
        data = data[len(text) // 4 * 4 + 4:]
        return text.decode()

    address, values = string(), []
    for tag in string()[1:]:
        if tag == "s":
            values.append(string())
        else:
            values.append(struct.unpack(">" + tag, data[:4])[0])
            data = data[4:]
    return address, values


class Osc(Case):
    def setUp(self):
        super().setUp()
        self.serve()
        self.client = self.connect()

    def connect(self):
        client = self.enter(socket.socket(type=socket.SOCK_DGRAM))
        client.settimeout(PATIENCE)
        client.connect(("127.0.0.1", self.osc_port))
        return client

    def error_for(self, packet):
        self.client.send(packet)
        address, values = decode(self.client.recv(65536))
        self.assertEqual(address, "/wend/error")
        return values[0]

    def catch_up(self):
        """A wrong command is refused only after the loads before it, so this follows all other packets."""
        self.client.send(message("/wend/last"))
        while b"'last'" not in self.client.recv(65536):
            pass

    def test_address_and_arguments_are_the_words(self):
        events = self.listen()
        for packet, command in [
            (message("/wend/set", "mode", "wild"), "set mode wild"),
            (message("/wend/set/heat", 2.1), "set heat 2.1"),
            (message("/wend/set/heat", 1e-7), "set heat 0.000000100"),
            (padded("/wend/set/heat") + padded(",d") + struct.pack(">d", 2.25), "set heat 2.25"),
            (message("/wend/set/danger", True), "set danger true"),
            (message("/wend/set/danger", 0.2), "set danger false"),
            (message("/wend/set/mode", 1.0), "set mode wild"),
            (message("/wend/volume", "low end", 0.1, "over", "2 bars"), 'volume "low end" 0.1 over 2 bars'),
            (message("/wend/scale", "F# minor"), "scale F# minor"),
            (message("/wend/steps/alarm", 0, -2, "4 _"), "steps alarm 0 -2 4 _"),
            (message("/wend/steps", "low end", "0 2 4"), 'steps "low end" 0 2 4'),
            (message("/wend/cue/gong"), "cue gong"),
        ]:
            self.client.send(packet)
            self.assertEqual(first(events, type="command")["text"], command)

    def commands_for(self, *packets):
        events = self.listen()
        # What a load overtakes is up to the disk, so the end is marked in the same queue.
        after = [message("/wend/reload")] if any(b"load" in packet for packet in packets) else []
        for packet in packets:
            self.client.send(packet)
        self.client.send(bundle(None, message("/wend/set/heat", 4.5), *after))
        texts = []
        while (text := first(events, type="command")["text"]) != "set heat 4.5":
            texts.append(text.split(" ago ")[0])
        return texts

    def test_a_button_acts_when_pressed_and_not_when_released(self):
        commands = ["cue gong", "pulse danger", "tap", "pause", "resume", "mute alarm", "unmute alarm", "solo tune",
                    "solo off", "set mode wild", "set danger true", "go hall", "turn", "move", "at out 0.5", "auto off",
                    "scale D dorian", "scale blues", "scale E 0 3 7", "tempo 900", "tempo 960 over 1s", "octave tune 3",
                    "direction alarm reverse", "volume all 0.5", "seek 2", "reload", "load song.yaml"]
        for values in (1.0, 0.0), (1, 0), (127, 0), (True, False):
            packets = [message("/wend/" + each.replace(" ", "/"), value) for each in commands for value in values]
            self.assertEqual(self.commands_for(*packets), commands)
        self.assertNotIn("refused", self.said())
        self.client.send(message("/wend/stop", 0.0))
        self.assertEqual(self.commands_for(), [])
        self.client.send(message("/wend/stop", 1.0))
        self.assertEqual(self.server.wait(PATIENCE), 0)

    def test_a_number_that_the_command_can_use_is_no_button(self):
        self.write("chart.yaml", "{params: {heat: {range: 1..5}}, paths: {p: {from: hall, to: '1', steps: 0}},"
                                 " tracks: {a: {steps: 0 2 4, chart: true}, b: {steps: 0}}, cues: {'0': {steps: 0}}}")
        self.serve(song="chart.yaml")
        self.client = self.connect()
        for address in ["tap", "release", "auto", "seek", "volume/a", "octave/a", "at/p", "steps/b/4", "set/heat"]:
            self.assertEqual(self.commands_for(message(f"/wend/{address}", 1.0), message(f"/wend/{address}", 0.0)),
                             [f"{address.replace('/', ' ')} {number}" for number in (1, 0)])
        for address, number in ("cue", 0), ("go/hall", 1), ("scale/E", 0), ("scale/E/0", 1), \
                               ("scale/C/vietnamese", 1), ("tempo/90/over", 0):
            self.assertEqual(self.commands_for(message(f"/wend/{address}", number)),
                             [f"{address.replace('/', ' ')} {number}"])
        self.assertEqual(self.commands_for(message("/wend/tap/2", 1.0), message("/wend/tap/2", 0.0)),
                         ["tap 2", "release 2"])

    def test_a_toggle_switches_on_and_off(self):
        for address, commands in [("paused", ["pause", "resume"]), ("soloed/tune", ["solo + tune", "solo - tune"]),
                                  ("muted/low end", ['mute "low end"', 'unmute "low end"'])]:
            for values in (1.0, 0.0), (True, False):
                self.assertEqual(self.commands_for(*(message(f"/wend/{address}", each) for each in values)), commands)

    def test_a_pad_plays_a_key_and_lets_it_go(self):
        self.assertEqual(self.commands_for(message("/wend/key/60", 127), message("/wend/key/60", 0),
                                           message("/wend/key", 62, 90.0), message("/wend/key/all/off", 1.0),
                                           message("/wend/control/bend", -0.5), message("/wend/control/64", 0)),
                         ["key 60 127", "key 60 0", "key 62 90", "key all off", "control bend -0.5", "control 64 0"])

    def test_a_refusal_comes_back(self):
        self.assertRegex(self.error_for(message("/wend/set/moed", "wild")), "^[^<].*mode")
        for packet, part in [
            (message("/tap"), "/wend/"),
            (message("/wend/tap\nstop"), "line break"),
            (message("/wend/set", "mode", "wild\nstop"), "line break"),
            (message("/wend/4", "stop"), "command"),
            (message("/wend/set/mode", 2), "calm"),
            (message("/wend/cue/gnog", 1.0), "gong"),
            (message("/wend/cue/gong", 0.5), "0.5"),
            (message("/wend/set/heat", float("nan")), "heat"),
            (padded("/wend/tap") + padded(",b") + bytes(4), "a number"),
            (b"set heat 3", "not an OSC message"),
            (bundle(None, message("/wend/tap"))[:-4], "not an OSC bundle"),
            (bundle(time.time() + 4000, message("/wend/tap")), "an hour"),
            (bundle(None, message("/wend/set/heat", 5), message("/wend/frob")), "frob"),
        ]:
            self.assertIn(part, self.error_for(packet))
        self.assertEqual(self.get("/state")["params"], {"danger": False, "mode": "calm", "heat": 1})

    def test_time_tags_schedule_to_the_tick(self):
        events, now = self.listen(), time.time()
        self.client.send(bundle(now - 5, message("/wend/set/heat", 2),
                                bundle(now + 3000, message("/wend/set/heat", 5))))
        first(events, type="param", value=2)
        for lead in 0.5, 2, 8:  # on a busy machine a bundle may arrive after its time
            due = time.time() + lead
            self.client.send(bundle(due, message("/wend/set/heat", 3),
                                    bundle(due + 0.125, message("/wend/set/heat", 4))))
            self.catch_up()
            was_early = time.time() < due - 0.1
            times = [first(events, type="param", value=value)["seconds"] for value in (3, 4)]
            if was_early:
                break
        self.assertGreater(time.time() - due, 0.12)
        self.assertAlmostEqual(times[1] - times[0], 0.125, delta=0.0001)
        self.assertEqual(self.get("/state")["params"]["heat"], 4)

    def test_waiting_bundles_leave_room_for_commands(self):
        later = bundle(time.time() + 3000, message("/wend/tap"))
        for _ in range(8):
            for _ in range(64):
                self.client.send(later)
            self.catch_up()
        self.assertIn("512 bundles", self.error_for(later))
        self.send("set heat 2")
        self.client.send(bundle(time.time() + 0.2, message("/wend/stop")))
        self.assertEqual(self.server.wait(PATIENCE), 0)

    def test_commands_for_a_song_that_is_loading_follow_it(self):
        self.write("other.yaml", "{tempo: 960, params: {rain: 0}, tracks: {a: {steps: 0}}}")
        self.client.send(message("/wend/load", "other.yaml", "now"))
        self.client.send(message("/wend/set/rain", 3))
        self.catch_up()
        self.assertEqual(self.get("/state")["params"], {"rain": 3})
        self.assertIn("none.yaml", self.error_for(message("/wend/load", "none.yaml")))

    def test_subscribers_get_their_events(self):
        everything, cues = self.connect(), self.connect()
        everything.send(message("/wend/subscribe"))
        cues.send(message("/wend/subscribe", "cue", "param"))
        self.client.send(message("/wend/cue", "gong"))
        address, values = decode(cues.recv(65536))
        fields = dict(zip(values[::2], values[1::2]))
        self.assertEqual((address, fields["name"], fields["beat"] % 1), ("/wend/event/cue", "gong", 0))
        while decode(everything.recv(65536))[0] != "/wend/event/note":
            pass
        cues.send(message("/wend/unsubscribe"))
        self.client.send(message("/wend/set/heat", 2))
        while decode(everything.recv(65536))[0] != "/wend/event/param":
            pass
        cues.send(message("/wend/frob"))
        self.assertEqual(decode(cues.recv(65536))[0], "/wend/error")

    def test_the_oldest_subscriber_makes_room_unless_one_has_gone(self):
        self.client.send(message("/wend/subscribe", "param"))
        others = [self.connect() for _ in range(63)]
        for other in others:
            other.send(message("/wend/subscribe", "param"))
        others.pop(0).close()
        self.client.send(message("/wend/set/heat", 2))
        for each in self.client, *others:
            self.assertEqual(decode(each.recv(65536))[0], "/wend/event/param")
        self.connect().send(message("/wend/subscribe", "param"))
        self.assertIn("frob", self.error_for(message("/wend/frob")))
        self.connect().send(message("/wend/subscribe", "param"))
        self.assertIn("make room", decode(self.client.recv(65536))[1][0])

    def test_damaged_packets_do_no_harm(self):
        chance = random.Random(1)
        whole = bundle(None, message("/wend/volume", "alarm", 0.5, "over", "1 bar"),
                       bundle(None, message("/wend/set/danger", True), message("/wend/tap")))
        for count in range(1000):
            damaged = bytearray(whole[:chance.choice([len(whole), chance.randrange(len(whole))])] or b"/")
            damaged[chance.randrange(len(damaged))] = chance.choice(b"\0\xff\x04,/bdhsST#")
            self.client.send(damaged)
            if count % 50 == 49:
                self.catch_up()
        deep = message("/wend/tap")
        for _ in range(1000):
            deep = bundle(None, deep)
        self.assertIn("too deep", self.error_for(deep))


if __name__ == "__main__":
    main()
