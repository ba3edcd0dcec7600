"""The mixer page, worked with a real mouse, finger and keyboard. Its main paths are also tried in Firefox."""
import json
import os
import shutil
import socket
import subprocess
import sys
import time
import unittest
from urllib.parse import urlsplit

from browser import Chromium, Firefox
from service import HAS_AUDIO, PATIENCE, SONG, Case, first, main, until
from test_osc import decode, message

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
MARKUP = "<img src=x onerror=alert(1)>"
PHONE = {"width": 390, "height": 760, "phone": True}

SCORE = json.dumps({
    "title": "The drowned lighthouse, part two: what the keeper saw from the gallery",
    "params": {"depth": {"start": 0, "range": "0..5"}, "keeper_is_on_the_gallery_with_a_lantern": False},
    "sections": {"storm_over_the_northern_reef_at_night": {"when": "depth < 9"}, "calm": {}},
    "mix": {"bars": [8]},
    "tracks": {"Flûtes and piccolos doubling the theme": {"steps": 0}, "гроза_большой_барабан_оркестра": {"steps": 0},
               "off": {"steps": 0}, **{f"layer_{i}": {"steps": 0, "when": f"depth >= {i % 2}"} for i in range(37)}},
    "cues": {name: {"steps": 0} for name in ("shipwrecked", "lantern_extinguished", "foghorn", "bell", "gull")}})

EDGES = """\
tempo: 480
params:
  speed: {start: 1, range: 0..4}
  gear: {start: 0, range: 0..2}
  cutoff: {start: 0.5, range: 0.5..2000}
  tiny: {start: 0, range: 0..0.002}
  seen: {start: true, hold: 100s}
  near: true
sections: {chase: {when: gear == 2, sync: 500 bars}, wandering: {}}
mix: {bars: [2]}
tracks:
  pad: {steps: 0 2, when: near, sync: now, fade: 500 bars}
  rare: {silence: 1, clips: {a: {steps: 0}, b: {steps: 2}}}
  lone: {silence: 1, steps: 0}
  hushed: {volume: 0, steps: 0}
  wind: {volume: speed, steps: 4}
cues:
  hit: {sync: 500 bars, steps: 0}
"""

CASTLE = """\
walker: {start: boiler room, moves: tap}
paths:
  narrow passage: {from: boiler room, to: music room, steps: 0 1}
  servants' stairs: {from: music room, to: winter garden, steps: 0 1}
  covered bridge: {from: winter garden, to: clock tower, steps: 0 1}
tracks: {tune: {walk: true}}
"""

# The words that lie on more than one line.
BROKEN_WORDS = """(() => {
  const broken = [], walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let node; node = walker.nextNode();) {
    for (const {0: word, index} of node.data.matchAll(/[\\p{L}\\d]+/gu)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word);
    }
  }
  return broken;
})()"""

browsers = {}


def setUpModule():
    for kind, program in (Firefox, FIREFOX), (Chromium, CHROMIUM):
        if program:
            browsers[kind] = kind(program)
            unittest.addModuleCleanup(browsers[kind].close)


class PageCase(Case):
    browser = Chromium

    def setUp(self):
        if self.browser not in browsers:
            self.skipTest(f"needs {self.browser.__name__}")
        super().setUp()
        self.page = browsers[self.browser]

    def tearDown(self):
        self.page.open("about:blank")
        errors, self.page.errors = self.page.errors, []
        self.assertEqual(errors, [])

    def visit(self, *words, text=SONG, song="song.yaml", link="Live", **screen):
        self.write("song.yaml", text)
        self.serve(*words, song=song)
        self.page.open(self.url, **screen)
        self.page.await_text("link", link)

    def await_true(self, name, script):
        return until(lambda: self.page.on(name, script), f"{script} of {name}")

    def await_param(self, name, value):
        until(lambda: self.get("/state")["params"][name] == value, lambda: (value, self.get("/state")["params"]))

    def is_in_view(self, name):
        return self.page.on(name, "(({x, y, width, height}) => e.contains(document.elementFromPoint("
                                  "x + width / 2, y + height / 2)))(e.getBoundingClientRect())")

    def selection(self, name):
        return self.page.on(name, "[e === document.activeElement && e.getAttribute('aria-invalid'), "
                                  "e.selectionStart, e.selectionEnd]")

    def choose(self, menu, value):
        """As a browser does, it reports no change when the choice is the entry that is showing."""
        self.page.on(menu, f"e.value !== {json.dumps(value)} && "
                           f"(e.value = {json.dumps(value)}, e.dispatchEvent(new Event('change')))")


class MainPaths:
    def test_controls_change_the_music_and_the_page_follows(self):
        self.visit()
        page, events = self.page, self.listen()
        page.await_text("clip:low end:slow", "sounding")
        page.await_text("clip:low end:fast", "needs heat >= 3")
        page.await_text("why:alarm", "Needs danger, but danger is false")
        page.drag([page.point("param:heat", 0.2), page.point("param:heat", 0.75)])
        self.await_param("heat", 4)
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
        page.enter("typed:param:heat", "3,25")
        self.await_param("heat", 3.25)
        self.send("set mode calm")
        self.await_true("param:mode:calm", "e.checked")
        page.click("mute:low end")
        pixels = "new Uint32Array(e.getContext('2d').getImageData(0, 0, e.width, e.height).data.buffer)"
        # The second track's colour, in the dark theme and in the light.
        self.await_true("roll", f"{pixels}.some((pixel) => [0xff78cbe3, 0xff066a83].includes(pixel))")

    def test_a_long_score_leaves_the_controls_in_view(self):
        self.visit("--watch", text=SCORE)
        page = self.page
        self.send("seek 122:1\npause")
        self.write("song.yaml", "tmpo: 1\n")
        page.await_text("watch-error", "tmpo")
        page.click("solo:off")
        page.await_text("unsolo", "off")
        page.point("track:layer_36")
        self.assertFalse(self.is_in_view("solo:off"))
        for name in ("mute:layer_36", "typed:param:depth", "section", "section:calm", "bar", "pause", "command",
                     "watch-error", "unsolo", "filter", "cue:gull"):
            self.assertTrue(self.is_in_view(name), name)
        page.click("unsolo")
        until(lambda: self.get("/state")["solo"] is None, "the end of the solo")
        self.assertEqual((page.text("bar"), page.run(BROKEN_WORDS)), ("122", []))

    def test_mistakes_are_marked_where_they_are(self):
        self.visit()
        page = self.page
        page.enter("command", "tempo fast")
        page.await_text("command-error", "fast")
        self.assertEqual(self.selection("command"), ["true", 6, 10])
        page.click("audition-title")
        page.enter("steps", "0 2 (5 4) (0 1 2")
        page.await_text("audition-error", "never closed")
        self.assertEqual(self.selection("steps"), ["true", 10, 11])
        page.type("scale", "D dorain")
        page.enter("steps", "0 2")
        page.await_text("audition-error", "dorain")
        self.assertEqual(self.selection("scale"), ["true", 2, 8])
        self.assertIsNone(page.on("steps", "e.getAttribute('aria-invalid')"))
        if HAS_AUDIO:
            page.enter("scale", "D dorian")
            page.await_text("heard", "D4F4")
            self.assertEqual(page.text("audition-error"), "")

    def test_pads_take_a_key_a_press_or_a_plain_click_once(self):
        self.visit(text="{tempo: 240, tracks: {a: {steps: 0 2 4, chart: {preview: 2 beats}}}}")
        page, events = self.page, self.listen()
        for lane, play in [(2, lambda: page.press("3")), (0, lambda: page.click("tap:0")), (0, lambda: page.press(" ")),
                           (1, lambda: page.on("tap:1", "e.click()")), (2, lambda: page.press("3"))]:
            play()
            self.assertRegex(first(events, type="command")["text"], f"^tap {lane}")
            self.assertEqual(first(events, type="command")["text"], f"release {lane}")

    def test_it_asks_for_the_token_and_follows_saves(self):
        self.visit("--watch", "--token", "sesame", link="Locked")
        page = self.page
        page.enter("token", "barley")
        page.await_text("login-error", "That is not the token")
        page.enter("token", "sesame")
        page.await_text("link", "Live")
        self.assertNotIn("not the token", page.run("document.body.textContent"))
        self.write("song.yaml", SONG + f"{MARKUP}: 1\n")
        page.await_text("watch-error", MARKUP)
        self.write("song.yaml", SONG.replace("alarm", "siren"))
        page.await_text("why:siren", "Needs danger")
        self.assertEqual(page.text("watch"), "")


class InFirefox(MainPaths, PageCase):
    browser = Firefox


class InChromium(MainPaths, PageCase):
    def test_keyboard_alone(self):
        self.visit()
        page, events = self.page, self.listen()
        for control, key, command in [
            ("pause", None, None), ("pulse:param:danger", None, None), ("param:danger", " ", "set danger true"),
            ("param:mode:calm", "ArrowRight", "set mode wild"), ("typed:param:heat", None, None),
            ("param:heat", "End", "set heat 5"), ("cue:gong", "Enter", "cue gong"),
        ]:
            page.press("Tab")
            self.assertEqual(page.run("document.activeElement.id"), control)
            if key:
                page.press(key)
                first(events, type="command", text=command)
        page.press("t")
        page.await_text("grade", first(events, type="judge")["grade"])
        page.on("path:out", "e.focus()")
        page.press("Enter")
        first(events, type="command", text="go out")
        page.enter("command", "tempo 900")
        self.await_true("command", "e.value === ''")
        page.press("ArrowUp")
        self.assertEqual(page.on("command", "e.value"), "tempo 900")

    def test_on_a_phone_a_swipe_only_scrolls_and_no_word_breaks(self):
        self.visit(text=SCORE, **PHONE)
        page, events = self.page, self.listen()
        self.send("seek 122:1\npause")
        first(events, type="command", text="pause")
        page.await_text("bar", "122")
        self.assertEqual((page.run(BROKEN_WORDS), page.run("document.documentElement.scrollWidth")), ([], 390))
        x, y = page.point("param:depth", 0.8)
        page.swipe([(x + 20 * i, y) for i in range(4)])
        until(lambda: 0.7 < self.get("/state")["params"]["depth"] < 1.1, "a slide, from the fader's own value")
        self.send("auto on")
        first(events, type="command", text="auto on")
        for fader in "param:depth", "volume:layer_20":
            x, y = page.point(fader, 0.4)
            before = page.run("scrollY")
            page.swipe([(x + 2 * i, y - 25 * i) for i in range(5)])
            until(lambda: page.run("scrollY") > before + 40, "the scroll")
        self.assertTrue(all(map(self.is_in_view, ["pause", "bar", "section", "command"])))
        page.enter("command", "auto off")
        self.assertEqual(first(events, type="command")["text"], "auto off")

    def test_tracks_are_filtered_and_grouped_by_bus(self):
        self.visit(text=SCORE)
        page = self.page
        page.type("filter", "FLUTES theme")
        page.await_text("tracks-title", "1 of 40 tracks")
        self.assertEqual((page.text("track:off"), page.text("status:Flûtes and piccolos doubling the theme")),
                         ("", "sounding"))
        page.type("filter", "layer")
        page.click("only-sounding")
        page.await_text("tracks-title", "19 of 40 tracks")
        page.click("by-bus")
        page.await_text("bus:music", "22 of 40 sounding")
        page.run("""import('./page/api.js').then((api) => Promise.all([api.getSong(), api.getState()]))
            .then(async ([song, state]) => {
              song.tracks[3].bus = 'weather';
              const panel = (await import('./page/tracks.js')).tracksPanel(song);
              panel.hear({type: 'unheard of', track: 'off'});
              panel.show({...state, solos: ['layer_0', 'layer_2']});
            })""")
        self.assertIn("1 of 1 sounding", page.text("bus:weather"))
        self.assertIn("1 of 39 sounding", page.text("bus:music"))

    def test_each_bus_has_a_trim(self):
        self.visit(text="{tracks: {tune: {steps: 0}, rain: {steps: 2, bus: bad weather}}, cues: {hit: {steps: 0}}}")
        page = self.page
        page.click("by-bus")
        page.enter("typed:trim bus:bad weather", "40")
        trims = until(lambda: self.get("/state")["trims"], "the trim")
        self.assertEqual(trims, [{"name": "bad weather", "of": "bus", "level": 0.4}])
        self.send("trim music 0.25")
        self.await_true("trim bus:music", "e.value === '25'")
        self.assertEqual(page.on("trim bus:bad weather", "e.value"), "40")
        self.assertEqual(page.on("trim bus:cues", "e.value"), "100")
        self.send("trim music 0")
        page.await_text("status:tune", "bus trimmed to 0")

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_a_tune_in_the_audition(self):
        self.visit(song=None, link="Ready")
        page = self.page
        self.await_true("styles", "e.length > 1")
        self.choose("styles", "jig")
        self.assertFalse(page.on("steps", "e.checkVisibility()"))
        page.enter("theme", "0 x")
        page.await_text("audition-error", "x is a hit")
        self.assertEqual(self.selection("theme"), ["true", 2, 3])
        page.type("theme", "0 2 4")
        page.click("another")
        lines = self.render(tune="jig", theme="0 2 4", scale="D dorian", seed=2, format="json")
        melody = [each["name"] for each in map(json.loads, lines)
                  if each["type"] == "note" and each["track"] == "melody"]
        self.assertEqual(self.await_true("heard", "e.children.length && [...e.children].map((n) => n.textContent)"),
                         melody)

    @unittest.skipUnless(os.environ.get("WEND_GAME"), "needs SDL2")
    def test_a_game_keeps_its_events_while_the_page_and_osc_listen(self):
        self.write("song.yaml", SONG)
        env = {**self.env, "MIXER_PORT": "-1", "SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy",
               "SDL_RENDER_DRIVER": "software", "SDL_FRAMEBUFFER_ACCELERATION": "0"}
        game = self.enter(subprocess.Popen([os.environ["WEND_GAME"], "song.yaml", "set heat 1"], cwd=self.folder,
                                           env=env, stdout=subprocess.PIPE, text=True))
        self.addCleanup(game.kill)
        url, osc_url = (game.stdout.readline().split()[1] for _ in range(2))
        subscriber = self.enter(socket.socket(type=socket.SOCK_DGRAM))
        subscriber.settimeout(PATIENCE)
        subscriber.connect(("127.0.0.1", urlsplit(osc_url).port))
        subscriber.send(message("/wend/subscribe", "arrive"))
        page = self.page
        page.open(url)
        page.await_text("link", "Live")
        places = ["back yard", "hall"] * 2
        for place in places:
            page.enter("command", f'go "{place}"')
            self.assertIn(place, decode(subscriber.recv(65536))[1])
            page.await_text("whereabouts", place)
        self.write("song.yaml", SONG.replace("Round", "Square"))
        until(lambda: "Square" in page.run("document.title"), "the saved song")
        page.enter("command", "stop")
        self.assertEqual(game.communicate(timeout=PATIENCE)[0].splitlines(), [f"reached {place}" for place in places])

    def test_tracks_say_what_is_heard(self):
        self.visit(text=EDGES)
        page = self.page
        page.await_text("status:pad", "sounding")
        self.send("set near false")
        for name, words in [("status:pad", "fading out"), ("status:hushed", "at volume 0"), ("status:rare", "silent"),
                            ("why:rare", "silence drawn with a chance of 100%"), ("why:lone", "Silence was drawn")]:
            page.await_text(name, words)
        self.send("volume all 0")
        page.await_text("status:wind", "all at volume 0")

    def test_a_new_tab_shows_what_waits_and_a_restart_clears_it(self):
        self.visit(text=EDGES)
        page = self.page
        self.send("set gear 2\ncue hit\ntap")
        page.await_text("lateness", " ")
        for _ in range(6):
            page.run("(window.tabs ??= []).push(open(location.href))")
        until(lambda: page.run("""tabs.every(({document}) => document.body?.dataset.link === 'Live' &&
            ['cue:hit', 'section:chase'].every((id) => document.getElementById(id).textContent.includes(' beats')))
            """), "seven tabs at once")
        page.run("tabs.forEach((tab) => tab.close())")
        page.call("Page.bringToFront")

        self.crash()
        page.await_text("link", "Reconnecting")
        page.click("mute:pad")
        page.click("param:near")
        page.await_text("toast", "does not answer")
        self.await_true("param:near", "e.checked")
        self.assertEqual(page.on("mute:pad", "e.ariaPressed"), "false")
        self.serve("--http", self.address[1])
        page.await_text("link", "Live")
        self.assertEqual([page.text(name) for name in ("cue:hit", "section:chase", "lateness", "toast")],
                         ["hit", "chasewhen gear == 2", "", ""])

        self.send("end now")
        self.server.wait()
        page.await_text("status:wind", "ended")
        time.sleep(1.2)  # for it to try to connect again
        self.assertEqual(page.text("link"), "Ended")

    def test_faders_reach_round_values_and_both_ends(self):
        self.visit(text=EDGES)
        page = self.page
        for name, across, value in [("speed", 0.38, 1.5), ("gear", 0.485, 1), ("gear", 0.515, 1), ("tiny", 0.5, 0.001),
                                    ("cutoff", 0.99, 2000), ("cutoff", 0.01, 0.5)]:
            page.click(f"param:{name}", across)
            self.await_param(name, value)
            self.await_true(f"typed:param:{name}", f"e.value === '{value}'")
        page.press("ArrowRight")
        self.await_param("cutoff", 10)
        page.enter("typed:param:cutoff", "440.25")
        self.await_param("cutoff", 440.25)
        page.enter("typed:param:cutoff", "9000")
        page.await_text("toast", "from 0.5 to 2000")
        self.await_true("typed:param:cutoff", "e.value === '440.25'")

    def test_links_and_holds_are_shown(self):
        self.visit(text=EDGES)
        page = self.page
        page.click("volume:wind", 0.9)
        self.send("set speed 2")
        self.await_true("typed:volume:wind", "e.value === '50'")
        self.assertEqual(page.text("link:wind"), "follows speed")
        page.click("unlink:wind")
        page.await_text("link:wind", "no longer follows speed")
        page.enter("typed:volume:wind", "80")
        until(lambda: self.get("/state")["tracks"]["wind"]["volume"] == 0.8, "the volume")
        page.click("param:seen")
        page.await_text("held:seen", "still true for")
        self.assertFalse(page.on("param:seen", "e.checked"))

    def test_the_roll_stands_still_in_a_pause_and_names_the_section(self):
        self.visit(text=EDGES)
        page = self.page
        page.run("""{
            const pen = CanvasRenderingContext2D.prototype, {clearRect, fillText} = pen;
            window.drawn = [];
            pen.clearRect = function (...box) { drawn.push({}); clearRect.apply(this, box); };
            pen.fillText = function (text, ...at) { drawn.at(-1)[text] = at; fillText.call(this, text, ...at); };
        }""")
        self.send("seek 0")
        until(lambda: page.run("drawn.some((all) => all['2'] && all['wandering'] && all['1 · new mix'])"),
              lambda: page.run("drawn.at(-1)"))
        self.send("pause")
        page.await_text("pause", "Resume")
        page.run("drawn.length = 0")
        before, after = until(lambda: page.run("drawn.length > 1 && drawn.slice(0, 2)"), "two pictures")
        self.assertTrue(any("new mix" in text for text in after))
        self.assertEqual(before, after)

    def test_a_charts_bars_have_their_length_and_wait_in_a_pause(self):
        self.visit(text="{tempo: 240, tracks: {a: {steps: 0 _ 2 4, chart: {preview: 4 beats}}}}", **PHONE)
        page, events = self.page, self.listen()
        bars = "[...e.querySelectorAll('i')].map((bar) => [parseFloat(bar.style.bottom), bar.offsetHeight])"
        self.await_true("tap-pads", "e.querySelectorAll(':nth-child(-n + 2) > i').length > 1 && "
                                    "[...e.children].every((pad) => pad.querySelector('i'))")
        self.send("pause")
        page.await_text("tally", "pause")
        page.run("new Promise(requestAnimationFrame)")
        paused = page.on("tap-pads", bars)
        self.assertAlmostEqual(page.on("tap:0", bars)[0][1] / page.on("tap:1", bars)[0][1], 2, delta=0.2)
        time.sleep(0.6)
        self.assertEqual(page.on("tap-pads", bars), paused)
        self.send("resume\npause")
        first(events, type="command", text="resume")
        page.run("new Promise((done) => setTimeout(() => requestAnimationFrame(done), 100))")
        self.assertAlmostEqual(page.on("tap-pads", bars)[0][0], paused[0][0], delta=1)
        page.press("é", code="Digit2")  # as on AZERTY
        until(lambda: first(events, type="command")["text"] == "release 1", "lane 1")

    def test_slow_answers_do_not_move_later_taps(self):
        self.visit()
        ages = self.page.run("""(async () => {
            const ages = [], plain = fetch, pad = document.getElementById('tap');
            const sleep = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));
            window.fetch = async (url, options) => {
              if (!options.body) return plain(url, options);
              ages.push(parseFloat(options.body.slice('tap ago '.length)));
              return (await Promise.all([plain(url, options), sleep(300)]))[0];
            };
            for (const count of [9, 3]) {
              for (let i = 0; i < count; i++) pad.click();
              await sleep(400);
            }
            return ages;
        })()""")
        self.assertAlmostEqual(min(ages[9:]), min(ages[:8]), delta=25)

    def test_the_map_keeps_names_apart_and_lights_the_present_goal(self):
        self.visit(text=CASTLE, **PHONE)
        page = self.page
        boxes = page.on("map", "[...e.querySelectorAll('text:not(.crowded), .place circle:not(.reach)')]"
                               ".map((shape) => shape.getBoundingClientRect().toJSON())")
        self.assertEqual(len(boxes), 7 + 4)
        for index, a in enumerate(boxes):
            self.assertTrue(a["left"] >= 0 and a["right"] <= 390)
            for b in boxes[:index]:
                self.assertFalse(min(a["right"], b["right"]) > max(a["left"], b["left"]) and
                                 min(a["bottom"], b["bottom"]) > max(a["top"], b["top"]), (a, b))
        for command, goals in [("go \"clock tower\"", ["place:clock tower"]),
                               ("go \"covered bridge\"", ["path:covered bridge"]),
                               ("go \"music room\"\nmove\nmove", [])]:
            self.send(command)
            until(lambda: page.on("map", "[...e.querySelectorAll('.goal')].map(({id}) => id)") == goals, goals)

    def test_any_place_of_a_large_map_can_be_chosen(self):
        paths = {f"p{i}": {"from": f"r{i}", "to": f"r{i + 1}", "steps": 0} for i in range(70)}
        self.visit(text=json.dumps({"tempo": 960, "walker": {"start": "r2", "moves": "1/16"}, "paths": paths,
                                    "tracks": {"a": {"walk": True}}}))
        for _ in range(2):
            self.choose("go", "r0")
            self.page.await_text("whereabouts", "At r0.")
            self.send("go r1")
            self.page.await_text("whereabouts", "At r1.")

    def test_the_address_may_bring_any_token(self):
        self.serve("--token", 'a+b&c="100%')
        self.page.open(self.url + "#token=5%")
        self.page.await_text("link", "Locked")
        self.page.open(self.url + '#token=a+b&c="100%')  # which does not load the page again
        self.page.await_text("link", "Live")
        self.assertEqual(self.page.run("location.href"), self.url)

    def test_names_stay_text_and_fit_a_phone(self):
        long = "w" * 150
        self.visit(width=360, height=700, phone=True, text=json.dumps({
            "title": MARKUP, "tempo": 960, "params": {"constructor": False, "pick": ["a", long[:40]]},
            "sections": {"a": {}}, "walker": {"start": MARKUP},
            "paths": {long: {"from": MARKUP, "to": "<b>", "steps": 0}},
            "tracks": {MARKUP: {"pick": "order", "clips": {MARKUP: {"steps": 0}, long: {"steps": 0}}},
                       long: {"steps": 0}, "__proto__": {"walk": True}},
            "cues": {"</button><i>": {"steps": 0}, long + "!": {"steps": 0}}}))
        self.assertEqual((self.page.text("title"), self.page.run("document.title")), (MARKUP, MARKUP + " · Wend"))
        self.page.await_text(f"clip:{MARKUP}:{MARKUP}", MARKUP)
        self.assertEqual(self.page.run("document.querySelectorAll('img, b, button i').length"), 0)
        self.assertEqual(self.page.run("document.documentElement.scrollWidth"), 360)
        self.page.click(f"mute:{MARKUP}")
        until(lambda: self.get("/state")["tracks"][MARKUP]["muted"], "the mute")

    @unittest.skipUnless(HAS_AUDIO, "no audio in this build")
    def test_audition(self):
        self.visit(song=None, link="Ready")
        page = self.page
        self.assertEqual(page.text("tracks-panel"), "")
        # The answers for the steps "0 0 0" are kept back until the test lets them go.
        page.run("""{
            const start = AudioBufferSourceNode.prototype.start, plain = fetch;
            window.peaks = [];
            AudioBufferSourceNode.prototype.start = function () {
              peaks.push(this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b)));
              start.call(this);
            };
            const late = new Promise((resolve) => window.release = resolve);
            window.fetch = async (url, {signal, ...options}) =>
              (await Promise.all([plain(url, options), options.body?.includes('0 0 0') && late]))[0];
        }""")
        page.enter("steps", "0 0 0")
        page.await_text("audition-status", "Rendering")
        page.type("steps", "3 6 99")
        page.type("scale", "F dorian")
        self.assertEqual(page.on("scales", "e.length"), len(self.get("/page/names.json")["scales"]))
        self.choose("scales", "major")
        page.press("Enter")
        page.await_text("heard", "Bb4E5")
        page.await_text("audition-warnings", "outside keys")
        page.run("release(), new Promise((done) => setTimeout(done, 400))")
        self.assertEqual((page.text("heard")[:5], page.text("audition-status")), ("Bb4E5", ""))
        self.assertEqual([peak > 0.05 for peak in page.run("peaks")], [True])

        page.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(self.folder))
        page.click("download")
        expected = self.render(steps="3 6 99", scale="F major", instrument=1).read()
        file = self.folder / "melody.mid"
        until(lambda: file.exists() and file.read_bytes() == expected, "the MIDI file")


if __name__ == "__main__":
    if not CHROMIUM and not FIREFOX:
        print("needs Chromium or Firefox")
        sys.exit(77)
    main()
