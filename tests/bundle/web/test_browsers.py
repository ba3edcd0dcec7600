"""The installed package and the playground, from a plain file server, with their sound captured. See `run`."""
import functools
import http.server
import json
import math
import os
import shutil
import struct
import subprocess
import tempfile
import threading
import unittest
import unittest.mock
import wave
from pathlib import Path

from browser import Chromium, Firefox
from markdown import Page
from service import until

ROOT = Path(__file__).parents[3]
TONE = "title: Tone\ntempo: 240\nscale: A minor\ntracks:\n  lead: {instrument: flute, gate: 1, steps: 0 _ _ _}\n"
LIT = "[...document.querySelectorAll('.step-lit')].map((e) => e.textContent).join()"


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def setUpModule():
    global SITE, chromium
    server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory="."))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    SITE = f"http://127.0.0.1:{server.server_port}"
    chromium = Chromium(shutil.which("chromium"))
    unittest.addModuleCleanup(chromium.close)
    Path("blank.html").write_text("<!doctype html><title>A game</title>")


class Case(unittest.TestCase):
    def setUp(self):
        self.browser = chromium
        chromium.errors.clear()

    def tearDown(self):
        self.assertEqual(self.browser.errors, [])

    def open(self, path, **size):
        self.browser.open(f"{SITE}/blank.html")
        self.browser.open(f"{SITE}/{path}", **size)
        self.js("document.head.append(Object.assign(document.createElement('script'), {src: '/listener.js'}))")
        self.wait("Boolean(window.heard?.last)")

    def js(self, body):
        return self.browser.run(f"(async () => {{ {body} }})()")

    def wait(self, expression):
        return until(lambda: self.browser.run(expression), expression)

    def await_pitch(self, hz):
        def sounds():
            last = self.browser.run("heard.last()")
            return last["level"] > 0.005 and abs(last["hz"] - hz) < 0.03 * hz
        until(sounds, lambda: f"{hz} Hz, not {self.browser.run('heard.last()')}")


class Package(Case):
    def play(self, source, options="{}"):
        self.open("blank.html")
        self.js(f"""window.wend = await import('/node_modules/wend/index.js');
                    window.sent = [];
                    window.player = await wend.play({json.dumps(source)}, {options});
                    window.events = [];
                    player.on('*', (event) => events.push({{...event, late: player.secondsAt() - event.seconds}}));""")

    def test_the_manuals_page_plays_a_tune(self):
        page = next(block.text for block in Page(ROOT / "docs/web.md").blocks if block.language == "html")
        self.assertLessEqual(len(page.splitlines()), 10)
        Path("index.html").write_text(page)
        self.open("index.html")
        self.assertFalse(self.browser.run("crossOriginIsolated"))
        self.browser.click("play")
        self.browser.await_text("play", "Bar 2")
        self.assertGreater(self.browser.run("heard.last().level"), 0.005)

    def test_events_come_when_they_are_heard(self):
        self.play({"text": "tracks: {a: {drums: {closed hi-hat: x.......}, reverb: 0}}"}, "{buffer: 0.5, bars: 2}")
        self.js("await player.finished")
        notes = self.browser.run("events.filter((event) => event.type === 'note')")
        self.assertEqual([note["seconds"] for note in notes], [0, 1, 2, 3])
        late = sorted(note["late"] for note in notes)
        self.assertTrue(-0.01 < late[0] < 0.05, late)
        origin, onsets = self.browser.run("[player.origin, heard.onsets(0.3)]")
        self.assertAlmostEqual(onsets[-1], origin + 3, delta=0.01)
        self.assertEqual(self.browser.run("player.context.state"), "closed")

    def test_the_first_note_is_neither_unheard_nor_unreported(self):
        self.play({"text": "tracks: {a: {drums: {closed hi-hat: x...............}}}"}, "{buffer: 0.01, bars: 1}")
        self.js("await player.finished")
        self.assertEqual(self.browser.run("events.filter((event) => event.type === 'note').length"), 1)
        self.assertNotEqual(self.browser.run("heard.onsets(1)"), [])

    def test_commands_params_saves_and_mistakes(self):
        self.play({"text": "params: {high: false}\nscale: A minor\ntracks:\n"
                           "  a: {instrument: flute, sync: now, steps: 0 _ _ _, when: not high}\n"
                           "  b: {instrument: flute, sync: now, steps: 7 _ _ _, when: high}\n"})
        self.await_pitch(440)
        self.assertTrue(self.js("window.save = await player.save(); await player.set('high', true);"
                                "return player.get('high')"))
        self.await_pitch(880)
        self.js("await player.restore(save)")
        self.await_pitch(440)
        self.assertEqual(self.js("return player.send('mute c').catch((e) => [e instanceof wend.WendError, e.column])"),
                         [True, 6])
        self.assertEqual(self.js(r"return player.set('high', true, {over: '1s\nstop'}).catch((e) => e.line)"), 1)
        self.js("await player.stop()")
        self.assertIn("stopped", self.js("return player.send('pause').catch((e) => e.message)"))

    def test_the_sound_has_no_gap_while_a_long_recording_loads(self):
        Path("music").mkdir(exist_ok=True)
        with wave.open("music/high #1.wav", "wb") as file:
            file.setparams((2, 2, 44100, 0, "NONE", ""))
            second = (round(8000 * math.sin(i * 880 / 44100 * math.tau)) for i in range(44100))
            file.writeframes(60 * b"".join(struct.pack("<hh", value, value) for value in second))
        Path("music/next.yaml").write_text("tempo: 100\ntracks: {a: {audio: 'high #1.wav', bpm: 120}}\n")
        self.play({"text": TONE}, "{buffer: 0.3}")
        self.await_pitch(440)
        took = self.js("const began = performance.now(); await player.load({url: 'music/next.yaml'}, 'now over 1s');"
                       "return (performance.now() - began) / 1000")
        self.await_pitch(880)
        self.assertGreater(took, 0.3, "the load is too quick to show anything")
        self.assertEqual(self.browser.run("[player.gaps, heard.onsets(0.002).length - heard.onsets(1).length]"), [0, 0])

    def test_midi_goes_out_ahead_with_its_time_and_the_synth_is_silent(self):
        self.play({"steps": "0 2 4 5", "instrument": "flute"},
                  "{buffer: 0.5, midi: {send: (bytes, due) => sent.push([bytes, due])}}")
        self.wait("events.filter((event) => event.type === 'note').length >= 3")
        self.js("await player.stop()")
        sent = self.browser.run("sent")
        ons = [(message[1], due) for message, due in sent if message[0] == 0x90]
        self.assertIn([0xC0, 73], [message for message, _ in sent])
        self.assertEqual([key for key, _ in ons[:3]], [60, 64, 67])
        self.assertAlmostEqual(ons[2][1] - ons[1][1], 500, delta=30)
        self.assertEqual(len(ons), sum(message[0] == 0x80 for message, _ in sent))
        self.assertEqual(self.browser.run("heard.onsets(1)"), [])


class Editing(Case):
    def setUp(self):
        super().setUp()
        self.open("blank.html")
        self.js("localStorage.clear(); sessionStorage.clear()")

    def enter(self, path="playground/", **size):
        self.open(path, **size)
        self.wait("document.querySelector('.track, #problems li') !== null")

    def song(self):
        return self.browser.run("[...document.querySelectorAll('.cm-line')].map((e) => e.textContent).join('\\n')")

    def control(self, key):
        self.browser.on("song-text", "e.focus(), e.dispatchEvent(new KeyboardEvent('keydown', "
                                     f"{{key: '{key}', ctrlKey: true, bubbles: true, cancelable: true}}))")

    def write(self, text):
        """Pastes over the whole song."""
        self.control("a")
        self.js(f"""const clipboardData = new DataTransfer();
                    clipboardData.setData('text/plain', {json.dumps(text)});
                    const event = new Event('paste', {{bubbles: true, cancelable: true}});
                    document.getElementById('song-text').dispatchEvent(Object.assign(event, {{clipboardData}}));""")

    def main_path(self):
        self.enter()
        self.write(TONE)
        self.browser.await_text("title", "Tone")
        self.browser.click("play")
        self.await_pitch(440)
        self.wait(f"{LIT} === '0'")
        self.write("# é\n" + TONE.replace("0 _ _ _", "7 _ _ _"))
        self.await_pitch(880)
        self.wait(f"{LIT} === '7'")
        self.write(TONE.replace("0 _", "0 (_"))
        self.browser.await_text("problems", "Line 5, column 47: this ( is never closed")
        self.assertEqual(self.browser.run("document.querySelector('.cm-lintRange-error').textContent"), "(")
        self.await_pitch(880)
        self.browser.click("play")
        self.browser.await_text("link", "Stopped")
        self.wait("heard.last().level < 1e-4")


class Playground(Editing):
    def test_a_song_is_heard_as_it_is_typed(self):
        self.main_path()

    def test_lights_follow_an_edit_of_comments_and_the_mixer_steers(self):
        self.enter()
        self.write(TONE)
        self.browser.await_text("title", "Tone")
        self.browser.click("solo:lead")
        self.await_pitch(440)
        self.control("Home")
        self.browser.insert("# a comment\n")
        self.wait("new Promise((resolve) => setTimeout(resolve, 2500, true))")
        self.wait(f"{LIT} === '0'")
        self.assertTrue(self.song().startswith("# a comment\ntitle"))
        self.browser.click("unsolo")
        self.browser.click("mute:lead")
        self.wait("heard.last().level < 1e-3")

    def test_keys_and_values_are_completed_from_the_schema(self):
        self.enter()
        for start, typed, offered in [("tracks:\n  a:\n    ", "ins", "instrument"), ("", "sca", "scale"),
                                      ("tracks: {a: {steps: 0, tune: ", "lul", "lullaby"),
                                      ("tracks:\n  a: {instrument: ", "marim", "marimba"),
                                      ("tracks:\n  a: {}\nmix:\n  ", "lea", "lead_in"),
                                      ("scale: ", "D dor", "D dorian")]:
            self.write("#\n" + start)
            for letter in typed:
                self.browser.press(letter)
            self.wait(f"document.querySelector('.cm-tooltip [aria-selected]')?.textContent === {json.dumps(offered)}")

    def test_each_example_and_style_opens_without_a_mistake(self):
        self.enter()
        titles = self.browser.on("open", "[...e.querySelectorAll('optgroup option')].map((o) => o.text)")
        self.assertEqual(len(titles), len(list(ROOT.glob("examples/*.yaml"))))
        for index, title in enumerate(titles):
            self.browser.on("open", f"e.value = '{index}', e.dispatchEvent(new Event('change'))")
            self.browser.await_text("title", title)
            self.assertEqual(self.browser.text("problems"), "")
        self.assertEqual(self.browser.on("new-tunes", "e.querySelectorAll('button').length"), 9)
        self.browser.click("tune:waltz")
        self.browser.await_text("facts", "3/4")
        self.wait(f"heard.last().level > 0.005 && {LIT} !== ''")

    def test_neither_a_link_nor_a_reload_loses_a_draft_and_names_stay_text(self):
        name = "<img src=x onerror=window.harmed=1> é"
        theirs, mine = TONE.replace("Tone", f"'{name}'"), "title: Mine\ntracks: {a: {steps: (unfinished"
        self.enter()
        self.write(theirs)
        self.browser.click("share")
        link = until(lambda: self.browser.on("song-link", "e.value"), "the link").removeprefix(SITE + "/")
        self.write(mine)
        self.enter()
        self.assertEqual(self.song(), mine)
        self.enter(link)
        self.browser.await_text("title", name)
        self.assertEqual((self.song(), self.browser.run("location.hash")), (theirs, ""))
        self.write(theirs + "# changed\n")
        self.enter()
        self.assertEqual(self.song(), theirs + "# changed\n")
        self.assertIn(name, self.browser.text("open"))
        self.assertFalse(self.browser.run("Boolean(window.harmed || document.querySelector('img[src=x]'))"))
        self.browser.on("open", "e.value = [...e.options].find((o) => o.text.startsWith('Mine')).value, "
                                "e.dispatchEvent(new Event('change'))")
        self.assertEqual(self.song(), mine)
        self.enter(link[:-9])
        self.assertIn("cut short", self.browser.text("link-error"))
        self.assertEqual(self.song(), mine)

    def test_downloads_and_the_audition(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.browser.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
        self.enter()
        self.write(TONE)
        self.browser.type("bars", "3")
        for ending in ("yaml", "mid", "wav"):
            self.browser.click(f"download-{ending}")
            until((folder / f"Tone.{ending}").exists, ending)
        self.assertEqual((folder / "Tone.yaml").read_text(), TONE)
        self.assertEqual((folder / "Tone.mid").read_bytes().count(bytes([69, 96])), 3)
        with wave.open(str(folder / "Tone.wav")) as file:
            self.assertTrue(3 <= file.getnframes() / file.getframerate() < 8)
        self.browser.click("audition-title")
        self.browser.click("hear")
        self.browser.await_text("heard", "G4F4G4D4E4F4")

    def test_the_editor_and_the_mixer_fit_a_laptop_and_a_phone(self):
        for size in ({"width": 1366, "height": 768}, {"width": 1000, "height": 700},
                     {"width": 390, "height": 844, "phone": True}):
            self.enter(**size)
            self.assertLessEqual(self.browser.run("document.documentElement.scrollWidth"), size["width"])
            for name in ["play", "editor", "share", "command"] + ([] if "phone" in size else ["roll"]):
                box = self.browser.on(name, "e.getBoundingClientRect().toJSON()")
                self.assertTrue(box["width"] > 40 and box["bottom"] <= size["height"], (size, name, box))


class InFirefox(Editing):
    def setUp(self):
        # Without a sound server its AudioContext never starts, so it gets a private one that discards the sound.
        folder = self.enterContext(tempfile.TemporaryDirectory())
        server = subprocess.Popen(
            ["pulseaudio", "-n", "--daemonize=no", "--exit-idle-time=-1", "--use-pid-file=no", "-L", "module-null-sink",
             "-L", f"module-native-protocol-unix socket={folder}/native auth-anonymous=1"],
            env={"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder}, stderr=subprocess.DEVNULL)
        self.addCleanup(server.wait)
        self.addCleanup(server.terminate)
        until(Path(folder, "native").exists, "PulseAudio")
        with unittest.mock.patch.dict(os.environ, PULSE_SERVER=f"unix:{folder}/native"):
            self.browser = Firefox(shutil.which("firefox-esr"))
        self.addCleanup(self.browser.close)

    def test_a_song_is_heard_as_it_is_typed(self):
        self.main_path()


if __name__ == "__main__":
    unittest.main()
