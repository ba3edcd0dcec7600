"""Recordings replay after a kill, a full disk, or edits to the song."""
import json
import resource
import signal

from service import PATIENCE, Case, first, main, until


class Recording(Case):
    def setUp(self):
        super().setUp()
        self.take = self.folder / "take.script"
        self.serve("--record", "take.script")

    def stop(self, server):
        """These runs do not end cleanly."""
        server.kill()
        server.wait()
        server.stdout.close()

    def assert_replays_and_ends_with(self, line):
        self.assertEqual(self.take.read_text()[-len(line):], line)
        self.assertEqual(self.wend("notes", "song.yaml", "--script", "take.script").returncode, 0)

    def test_it_survives_a_kill(self):
        self.send("scale E minor")
        until(lambda: "scale E" in self.take.read_text(), "the recorded command")
        self.server.kill()
        self.assertEqual(self.server.wait(PATIENCE), -signal.SIGKILL)
        self.assert_replays_and_ends_with(" scale E minor\n")

    def test_a_full_disk_leaves_whole_lines(self):
        self.send("tempo 140\n" * 20)
        until(lambda: self.take.read_text().count("tempo 140\n") == 20, "the recorded commands")
        room = self.take.stat().st_size + 5
        resource.prlimit(self.server.pid, resource.RLIMIT_FSIZE, (room, room))
        self.send("tempo 150")
        until(lambda: "cannot record" in self.said(), "the complaint")
        self.server.send_signal(signal.SIGTERM)
        self.assertEqual(self.server.wait(PATIENCE), 1)
        self.assert_replays_and_ends_with(" tempo 140\n")


class Edited(Case):
    def test_every_version_that_played_under_watch_replays(self):
        self.write("song.yaml", "tempo: 480\ntracks: {a: {rate: bar, steps: 0}}")
        self.serve("--watch", "--record", "take.script")
        events = self.listen()
        self.write("song.yaml", "tempo: 480\ntracks: {a: {rate: bar, steps: 4}}")
        first(events, type="note", key=67)
        self.write("song.yaml", "tracks: [")
        self.send("stop")
        self.assertEqual(self.server.wait(PATIENCE), 0)
        replay = self.wend("notes", "song.yaml", "--script", "take.script", "--json").stdout
        keys = [event["key"] for event in map(json.loads, replay.splitlines()) if event["type"] == "note"]
        self.assertEqual((keys[0], keys[-1]), (60, 67))


if __name__ == "__main__":
    main()
