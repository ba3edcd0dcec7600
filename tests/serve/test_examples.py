"""The examples of docs/service.md, as they are written there but for the ports."""
import re
import shutil
import subprocess
import sys

from service import PATIENCE, ROOT, Case, main, until


class Examples(Case):
    def setUp(self):
        super().setUp()
        self.serve("--tempo", 960, song=ROOT / "examples/club.yaml")
        self.env["no_proxy"] = "*"

    def run_program(self, *words):
        return subprocess.run(words, cwd=self.folder, env=self.env, check=True, text=True,
                              stdout=subprocess.PIPE, timeout=PATIENCE).stdout

    def test_curl_and_oscsend(self):
        if not (shutil.which("curl") and shutil.which("oscsend")):
            self.skipTest("needs curl and oscsend")
        manual = (ROOT / "docs/service.md").read_text(encoding="utf-8")
        script = "".join(re.findall(r"```sh\n(.*?)```", manual, re.DOTALL))
        ports = {"7440": self.address[1], "7441": self.osc_port}
        output = self.run_program("sh", "-ec", re.sub("744[01]", lambda port: str(ports[port[0]]), script))
        self.assertIn('"mode": "combat"', output)
        self.assertEqual((self.folder / "tune.mid").read_bytes()[:4], b"MThd")
        until(lambda: self.get("/state")["tracks"]["bass"]["volume"] == 0.5, "the volume")
        self.assertEqual(self.get("/state")["params"]["phase"], "drop")
        self.assertNotIn("refused", self.said())

    def test_python(self):
        self.assertIn("the hats play busy", self.run_program(sys.executable, ROOT / "examples/follow.py", self.url))


if __name__ == "__main__":
    main()
