"""Headless browsers: Chromium through the DevTools protocol on a pipe, and Firefox through Marionette."""
import base64
import json
import os
import socket
import subprocess
import tempfile
from pathlib import Path

from service import until

CHROMIUM_FLAGS = [
    "--headless", "--remote-debugging-pipe", "--mute-audio", "--disable-gpu", "--no-first-run",
    "--disable-dev-shm-usage", "--disable-background-networking", "--disable-component-update",
    "--disable-quic", "--disable-sync", "--no-proxy-server", "--hide-scrollbars",
    # The page must work with no network, and the browser has no business with any.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Its sandbox needs privileges that containers lack. It opens nothing but our own page.
    "--no-sandbox",
]
FIREFOX_PREFERENCES = {
    "marionette.port": 0, "media.volume_scale": "0", "ui.prefersReducedMotion": 1,
    # It starts sooner with few processes.
    "fission.autostart": False, "dom.ipc.processCount": 1, "dom.ipc.processPrelaunch.enabled": False,
    # No network here either.
    "network.dns.disabled": True, "network.trr.mode": 5, "network.proxy.type": 0,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "services.settings.server": "data:,#remote-settings-dummy/v1", "app.normandy.enabled": False,
    "datareporting.policy.dataSubmissionEnabled": False, "telemetry.fog.test.localhost_port": -1,
    "browser.region.network.url": "", "dom.push.connection.enabled": False, "browser.newtabpage.enabled": False,
}
# Each key's number in DevTools, and its character in WebDriver.
KEYS = {"Tab": (9, "\ue004"), "Enter": (13, "\ue006"), "End": (35, "\ue010"), "ArrowLeft": (37, "\ue012"),
        "ArrowUp": (38, "\ue013"), "ArrowRight": (39, "\ue014")}


class Browser:
    """What the two have in common. Elements are named by their ids."""

    def on(self, name, script):
        """Evaluates `script`, in which `e` is the element with that id. None if there is none."""
        return self.run(f"(e => e && ({script}))(document.getElementById({json.dumps(name)}))")

    def text(self, name):
        return self.on(name, "e.checkVisibility() && e.textContent") or ""

    def await_text(self, name, part):
        until(lambda: part in self.text(name), lambda: f"{part!r} in {self.text(name)!r}")

    def point(self, name, across=0.5, down=0.5):
        box = self.on(name, "e.scrollIntoView({block: 'center'}), e.getBoundingClientRect().toJSON()")
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def click(self, name, across=0.5, down=0.5):
        self.drag([self.point(name, across, down)])

    def type(self, name, text):
        self.on(name, "e.focus(), e.select()")
        self.insert(text)

    def enter(self, name, text):
        self.type(name, text)
        self.press("Enter")


class Chromium(Browser):
    def __init__(self, program):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # It reads commands on descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *CHROMIUM_FLAGS,
             f"--user-data-dir={self.folder.name}", "about:blank"],
            stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL,
            env={**os.environ, "HOME": self.folder.name})
        self.unread = b""
        self.count = 0
        self.session = None
        self.errors = []  # exceptions that the page did not catch, and breaches of its policy
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)["sessionId"]
        self.call("Runtime.enable")
        self.call("Log.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        # Without a graphics card, drawing the roll 60 times a second would take a whole core.
        self.call("Emulation.setEmulatedMedia", features=[
            {"name": "prefers-reduced-motion", "value": "reduce"}, {"name": "prefers-color-scheme", "value": "dark"}])

    def close(self):
        self.session = None
        self.call("Browser.close")
        self.process.communicate()
        self.folder.cleanup()

    def receive(self):
        while b"\0" not in self.unread:
            more = self.process.stdout.read1()
            assert more, "Chromium has gone"
            self.unread += more
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def call(self, method, **params):
        self.count += 1
        message = {"id": self.count, "method": method, "params": params}
        if self.session:
            message["sessionId"] = self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()
        while (reply := self.receive()).get("id") != self.count:
            details = reply.get("params", {})
            if "exceptionDetails" in details or details.get("entry", {}).get("source") == "security":
                self.errors.append(details)
        assert "error" not in reply, reply
        return reply["result"]

    def open(self, url, width=1366, height=768, phone=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone)
        self.call("Page.navigate", url=url)
        until(lambda: self.run("document.readyState") == "complete", "the page")

    def run(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True,
                          userGesture=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def drag(self, points):
        kinds = ["mousePressed"] + ["mouseMoved"] * (len(points) - 1) + ["mouseReleased"]
        for kind, (x, y) in zip(kinds, points + points[-1:]):
            self.call("Input.dispatchMouseEvent", type=kind, button="left", buttons=int(kind != "mouseReleased"),
                      clickCount=1, x=x, y=y)

    def swipe(self, points):
        for index, (x, y) in enumerate(points):
            self.call("Input.dispatchTouchEvent", type="touchMove" if index else "touchStart",
                      touchPoints=[{"x": x, "y": y}])
        self.call("Input.dispatchTouchEvent", type="touchEnd", touchPoints=[])

    def press(self, key, code=None):
        """`code` is where the key lies, if that is not where QWERTY has it."""
        text = "\r" if key == "Enter" else "" if key in KEYS else key
        code = code or (key if key in KEYS else "Space" if key == " " else
                        f"Digit{key}" if key.isdigit() else f"Key{key.upper()}")
        number = KEYS[key][0] if key in KEYS else ord(key.upper())
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, code=code, text=text,
                  windowsVirtualKeyCode=number)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, code=code, windowsVirtualKeyCode=number)

    def insert(self, text):
        self.call("Input.insertText", text=text)

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


class Firefox(Browser):
    def __init__(self, program):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        profile = Path(self.folder.name)
        (profile / "user.js").write_text("".join(
            f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in FIREFOX_PREFERENCES.items()))
        self.process = subprocess.Popen(
            [program, "--headless", "--marionette", "--no-remote", "--profile", profile, "about:blank"],
            stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
            env={**os.environ, "HOME": self.folder.name, "MOZ_REMOTE_SETTINGS_DEVTOOLS": "1"})
        self.stream = None
        self.errors = []  # Marionette does not report them

    def connect(self):
        """Not until it is needed, so that Firefox can start while other tests run."""
        file = Path(self.folder.name, "MarionetteActivePort")
        port = until(lambda: file.exists() and file.read_text().strip(), "Firefox")
        with socket.create_connection(("127.0.0.1", int(port))) as connection:
            self.stream = connection.makefile("rwb")
        self.receive()
        self.call("WebDriver:NewSession")

    def close(self):
        if self.stream:
            self.stream.close()
        self.process.terminate()
        self.process.wait()
        self.folder.cleanup()

    def receive(self):
        length = b""
        while (byte := self.stream.read(1)) != b":":
            assert byte, "Firefox has gone"
            length += byte
        return json.loads(self.stream.read(int(length)))

    def call(self, method, **params):
        if not self.stream:
            self.connect()
        message = json.dumps([0, 0, method, params]).encode()
        self.stream.write(b"%d:%s" % (len(message), message))
        self.stream.flush()
        _, _, error, result = self.receive()
        assert not error, error
        return result

    def open(self, url):
        """Its window is 1366 pixels wide."""
        self.call("WebDriver:Navigate", url=url)

    def run(self, script):
        return self.call("WebDriver:ExecuteScript", script=f"return (\n{script}\n)", args=[])["value"]

    def act(self, kind, actions):
        self.call("WebDriver:PerformActions", actions=[{"type": kind, "id": kind, "actions": actions}])

    def drag(self, points):
        start, *rest = [{"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points]
        self.act("pointer", [start, {"type": "pointerDown", "button": 0}, *rest, {"type": "pointerUp", "button": 0}])

    def press(self, key):
        self.insert(KEYS[key][1] if key in KEYS else key)

    def insert(self, text):
        self.act("key", [{"type": kind, "value": each} for each in text for kind in ("keyDown", "keyUp")])

    def screenshot(self, path):
        Path(path).write_bytes(base64.b64decode(self.call("WebDriver:TakeScreenshot", full=False)["value"]))
