"""Headless Chromium, driven through the DevTools protocol on a pipe."""
import base64
import json
import os
import subprocess
import tempfile
from pathlib import Path

from service import until

FLAGS = [
    "--headless", "--remote-debugging-pipe", "--mute-audio", "--disable-gpu", "--no-first-run",
    "--disable-dev-shm-usage", "--disable-background-networking", "--disable-component-update",
    "--no-proxy-server", "--hide-scrollbars",
    # The page must work with no network, and the browser has no business with any.
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    # Its sandbox needs privileges that containers lack. It opens nothing but our own page.
    "--no-sandbox",
]
KEYS = {"Tab": 9, "Enter": 13, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}


class Browser:
    def __init__(self, program):
        self.folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        # It reads commands on descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null', "sh", program, *FLAGS,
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

    def open(self, url, width=900, height=600, phone=False):
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height,
                  deviceScaleFactor=1, mobile=phone)
        self.call("Emulation.setTouchEmulationEnabled", enabled=phone)
        self.call("Page.navigate", url=url)
        until(lambda: self.run("document.readyState") == "complete", "the page")

    def run(self, script):
        reply = self.call("Runtime.evaluate", expression=script, returnByValue=True,
                          awaitPromise=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def on(self, name, script):
        """Evaluates `script`, in which `e` is the element with that id. None if there is none."""
        return self.run(f"(e => e && ({script}))(document.getElementById({json.dumps(name)}))")

    def text(self, name):
        return self.on(name, "e.checkVisibility() && e.textContent") or ""

    def await_text(self, name, part):
        until(lambda: part in self.text(name), lambda: f"{part!r} in {self.text(name)!r}")

    def click(self, name, across=0.5, down=0.5):
        box = self.on(name, "e.scrollIntoView({block: 'center'}), e.getBoundingClientRect().toJSON()")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, button="left", clickCount=1,
                      x=box["x"] + across * box["width"], y=box["y"] + down * box["height"])

    def press(self, key):
        text = "\r" if key == "Enter" else "" if key in KEYS else key
        code = KEYS.get(key) or ord(key.upper())
        self.call("Input.dispatchKeyEvent", type="keyDown", key=key, text=text,
                  windowsVirtualKeyCode=code)
        self.call("Input.dispatchKeyEvent", type="keyUp", key=key, windowsVirtualKeyCode=code)

    def type(self, name, text):
        self.on(name, "e.focus(), e.select()")
        self.call("Input.insertText", text=text)

    def screenshot(self, path):
        height = self.run("Math.ceil(document.documentElement.getBoundingClientRect().height)")
        clip = {"x": 0, "y": 0, "width": self.run("innerWidth"), "height": height, "scale": 1}
        picture = self.call("Page.captureScreenshot", captureBeyondViewport=True, clip=clip)
        Path(path).write_bytes(base64.b64decode(picture["data"]))
