"""The mixer page in Chromium, worked with a real mouse and keyboard."""
import json
import shutil
import sys
import unittest

from browser import Browser
from service import HAS_AUDIO, SONG, Case, first, main, until

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
MARKUP = "<img src=x onerror=alert(1)>"


class Page(Case):
    @classmethod
    def setUpClass(cls):
        cls.page = Browser(CHROMIUM)
        cls.addClassCleanup(cls.page.close)
        # Without a graphics card, drawing the roll 60 times a second would take a whole core.
        cls.page.call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-reduced-motion", "value": "reduce"}, {"name": "prefers-color-scheme", "value": "dark"}])

    def tearDown(self):
        self.page.open("about:blank")
        errors, self.page.errors = self.page.errors, []
        self.assertEqual(errors, [])

    def visit(self, *words, song="song.yaml", link="Live", **screen):
        self.serve(*words, song=song)
        self.page.open(self.url, **screen)
        self.page.await_text("link", link)

    def test_controls_change_the_music_and_the_page_follows(self):
        self.visit()
        page, events = self.page, self.listen()
        page.await_text("clip:low end:slow", "sounding")
        page.await_text("clip:low end:fast", "needs heat >= 3")
        page.await_text("why:alarm", "Needs danger, but danger is false")
        page.click("param:heat", across=0.98)
        page.await_text("clip:low end:fast", "sounding")
        page.await_text("clip:low end:slow", "needs heat <= 2")
        for control, command in [
            ("param:mode:wild", "set mode wild"), ("param:danger", "set danger true"),
            ("mute:low end", 'mute "low end"'), ("solo:alarm", "solo alarm"),
            ("volume:tune", "volume tune 0.5"), ("cue:gong", "cue gong"), ("auto", "auto on"),
        ]:
            page.click(control)
            first(events, type="command", text=command)
        page.await_text("clip:low end:fast", "not the solo")
        page.click("solo:alarm")
        page.await_text("clip:low end:fast", "muted")
        page.click("place:back yard", down=0.3)
        page.await_text("whereabouts", "At back yard")
        self.send("set mode calm")
        until(lambda: page.on("param:mode:calm", "e.checked"), "another client's change")
        pixels = "new Uint32Array(e.getContext('2d').getImageData(0, 0, e.width, e.height).data.buffer)"
        until(lambda: page.on("roll", pixels + ".includes(0xff78cbe3)"), "the second track's colour in the roll")

    def test_keyboard_alone(self):
        self.visit()
        page, events = self.page, self.listen()
        for control, key, command in [
            ("pause", None, None), ("pulse:param:danger", None, None), ("param:danger", " ", "set danger true"),
            ("param:mode:calm", "ArrowRight", "set mode wild"), ("param:heat", "End", "set heat 5"),
            ("cue:gong", "Enter", "cue gong"), ("turn", None, None), ("path:out", "Enter", "go out"),
        ]:
            page.press("Tab")
            self.assertEqual(page.run("document.activeElement.id"), control)
            if key:
                page.press(key)
                first(events, type="command", text=command)
        page.press("t")
        page.await_text("grade", first(events, type="judge")["grade"])
        page.type("command", "tempo fast")
        page.press("Enter")
        page.await_text("toast", "fast")

    def test_a_chart_is_played_in_its_lanes(self):
        self.write("song.yaml", "{tempo: 240, tracks: {a: {steps: 0 2 4, chart: {preview: 2 beats}}}}")
        self.visit(width=360, height=700, phone=True)
        page, events = self.page, self.listen()
        until(lambda: page.on("tap:1", "e.querySelector('i') !== null"), "a falling note")
        self.assertGreater(page.on("tap:1", "e.clientHeight"), 120)
        for lane, play in (2, lambda: page.press("3")), (0, lambda: page.click("tap:0")):
            play()
            self.assertRegex(first(events, type="command")["text"], f"^tap {lane}")
            self.assertEqual(first(events, type="command")["text"], f"release {lane}")

    def test_the_address_may_bring_any_token(self):
        self.serve("--token", 'a+b&c="100%')
        self.page.open(self.url + "#token=5%")
        self.page.await_text("link", "Locked")
        self.page.open(self.url + '#token=a+b&c="100%')  # which does not load the page again
        self.page.await_text("link", "Live")
        self.assertEqual(self.page.run("location.href"), self.url)

    def test_names_stay_text_and_fit_a_phone(self):
        long = "w" * 150
        self.write("song.yaml", json.dumps({
            "title": MARKUP, "tempo": 960, "params": {"constructor": False, "pick": ["a", long[:40]]},
            "sections": {"a": {}}, "walker": {"start": MARKUP},
            "paths": {long: {"from": MARKUP, "to": "<b>", "steps": 0}},
            "tracks": {MARKUP: {"clips": {MARKUP: {"steps": 0}}}, long: {"steps": 0}, "__proto__": {"walk": True}},
            "cues": {"</button><i>": {"steps": 0}}}))
        self.visit(width=360, height=700, phone=True)
        self.assertEqual((self.page.text("title"), self.page.run("document.title")), (MARKUP, MARKUP + " · Wend"))
        self.page.await_text(f"clip:{MARKUP}:{MARKUP}", MARKUP + "sounding")
        self.assertEqual(self.page.run("document.querySelectorAll('img, b, button i').length"), 0)
        self.assertEqual(self.page.run("document.documentElement.scrollWidth"), 360)
        self.page.click(f"mute:{MARKUP}")
        until(lambda: self.get("/state")["tracks"][MARKUP]["muted"], "the mute")

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_audition(self):
        self.visit(song=None, link="Ready")
        page = self.page
        self.assertEqual(page.text("tracks-panel"), "")
        page.run("""{
            const start = AudioBufferSourceNode.prototype.start;
            AudioBufferSourceNode.prototype.start = function () {
              window.peak = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b));
              start.call(this);
            };
        }""")
        page.type("steps", "0 q")
        page.press("Enter")
        page.await_text("audition-error", "q")
        page.type("steps", "3 6")
        page.type("scale", "F major")
        page.click("hear")
        page.await_text("heard", "Bb4E5")
        self.assertGreater(until(lambda: page.run("window.peak"), "sound"), 0.05)
        self.assertEqual(page.text("audition-error"), "")

        page.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        page.click("download")
        expected = self.render(steps="3 6", scale="F major", instrument=1).read()
        file = self.folder / "melody.mid"
        until(lambda: file.exists() and file.read_bytes() == expected, "the MIDI file")

    def test_it_follows_saves_and_restarts_and_asks_for_the_token(self):
        self.visit("--watch", "--token", "sesame", link="Locked")
        page = self.page
        page.type("token", "sesame")
        page.press("Enter")
        page.await_text("title", "Round")
        self.write("song.yaml", SONG + f"{MARKUP}: 1\n")
        page.await_text("watch-error", MARKUP)
        self.write("song.yaml", SONG.replace("alarm", "siren"))
        page.await_text("why:siren", "Needs danger")
        self.assertEqual(page.text("watch"), "")

        self.stop(self.server)
        page.await_text("link", "Reconnecting")
        self.write("song.yaml", SONG.replace("Round", "Again"))
        self.serve("--http", self.address[1])
        page.await_text("title", "Again")


if __name__ == "__main__":
    if not CHROMIUM:
        print("needs Chromium")
        sys.exit(77)
    main()
