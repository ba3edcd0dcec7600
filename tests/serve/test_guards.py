"""Who is let in, which files they reach, and how much they may send."""
import socket
from pathlib import Path

from service import PATIENCE, SONG, Case, main, until


class Guards(Case):
    def test_foreign_hosts_and_origins(self):
        self.serve()
        here = f"127.0.0.1:{self.address[1]}"
        for host in here, "localhost", "LOCALHOST:8080", "[::1]:1":
            self.assertEqual(self.request("/state", Host=host).status, 200, host)
        for host in "other.example", "localhost.other.example", "127.0.0.1.other.example", "192.0.2.1", \
                    "localhost:1@other.example", "[", "":
            self.assert_refused(self.request("/state", Host=host), 403, "Host")
        self.assertEqual(self.request("/command", "tap", Origin=f"http://{here}").status, 200)
        for origin in "http://other.example", "null", "http://127.0.0.1:1", f"http://{here}.other.example":
            response = self.request("/command", "set heat 5", Origin=origin)
            self.assert_refused(response, 403, f"--allow-origin {origin}")
            self.assertIsNone(response.getheader("Access-Control-Allow-Origin"))
        self.assertEqual(self.get("/state")["params"]["heat"], 1)

    def test_an_allowed_origin_may_call_and_lends_its_name(self):
        self.serve("--allow-origin", "https://game.example:8443/", "--token", "sesame")
        origin = "https://game.example:8443"
        preflight = self.request("/command", method="OPTIONS", Origin=origin)
        self.assertEqual((preflight.status, preflight.getheader("Access-Control-Allow-Origin")), (204, origin))
        self.assertIn("Authorization", preflight.getheader("Access-Control-Allow-Headers"))
        self.assertEqual(self.request("/health", Host="game.example").status, 200)
        for other in "https://game.example", "https://game.example:84", "http://game.example:8443":
            self.assertEqual(self.request("/health", Origin=other).status, 403)

    def test_a_token_guards_all_but_the_page_and_health(self):
        self.env["WEND_TOKEN"] = "sesame"
        self.serve("--listen", "127.0.0.1")
        for path, body in ("/state", None), ("/song", None), ("/events", None), ("/command", "stop"), \
                          ("/render", '{"steps": "0"}'):
            self.assert_refused(self.request(path, body), 401, "needs its token")
        for guess in "", "sesam", "sesamf", "sesamesesame":
            self.assertEqual(self.request("/state", Authorization=f"Bearer {guess}").status, 401)
        self.get("/state", Authorization="Bearer sesame")
        for path in "/events?token=sesame", "/", "/page/main.js", "/health", "/openapi.json":
            self.assertEqual(self.request(path).status, 200, path)

    def test_it_binds_loopback_and_listen_does_not_move_osc(self):
        if not Path("/proc/net/udp").exists():
            self.skipTest("needs /proc/net")
        for words, http_host in ([], "0100007F"), (["--listen", "127.0.0.2", "--token", "t"], "0200007F"):
            self.serve(*words)
            for table, host, port in ("tcp", http_host, self.address[1]), ("udp", "0100007F", self.osc_port):
                self.assertIn(f": {host}:{port:04X} 00000000:0000", Path("/proc/net", table).read_text())

    def test_load_stays_in_the_songs_folder(self):
        self.write("songs/a.yaml", SONG)
        self.write("songs/more/b.yaml", SONG)
        (self.folder / "songs/link.yaml").symlink_to(self.folder / "song.yaml")
        self.serve(song="songs/a.yaml")
        for name in "../song.yaml", self.folder / "song.yaml", "link.yaml", "../missing.yaml":
            self.assert_refused(self.request("/command", f"load {name}"), 400, "in the song's folder")
        self.send("load more/b.yaml")
        until(lambda: self.get("/song")["file"] == "b.yaml", "the new song")
        self.assert_refused(self.request("/command", "load ../../song.yaml"), 400, "in the song's folder")

    def test_unknown_routes_and_methods(self):
        self.serve()
        for path in "/song.yaml", "/page/../song.yaml", "/page/":
            self.assert_refused(self.request(path), 404, "no such")
        self.assert_refused(self.request("/command"), 405, "takes POST")
        self.assert_refused(self.request("/state", "x"), 405, "takes GET")
        self.assertEqual(self.request("/health", method="HEAD").status, 200)

    def test_a_body_has_a_limit_however_it_is_sent(self):
        self.serve()
        self.send("tap".ljust(1 << 20))
        self.assert_refused(self.request("/command", "tap".ljust((1 << 20) + 1)), 413, "1 MB")
        self.assert_refused(self.request("/render", b" " * (16 << 20)), 413, "1 MB")
        self.assert_refused(self.request("/render", iter([b" " * 65536] * 17)), 413, "1 MB")
        self.assert_refused(self.request("/render", method="POST", **{"Content-Length": 1 << 40}), 413, "1 MB")

    def test_listeners_and_connections_have_limits(self):
        self.serve()
        self.send("pause")
        streams = [self.request("/events") for _ in range(256)]
        self.assertEqual({stream.status for stream in streams}, {200})
        self.assert_refused(self.request("/events"), 429, "256 listeners")
        idle = [self.enter(socket.create_connection(self.address)) for _ in range(256)]
        self.assert_refused(self.request("/health"), 429, "512 connections")
        for connection in idle:
            connection.close()
        until(lambda: self.request("/health").status == 200, "room")

    def test_no_number_of_idle_connections_keeps_stop_out(self):
        self.serve()
        idle = [self.enter(socket.create_connection(self.address, PATIENCE)) for _ in range(512 + 32)]
        for oldest in range(512, 712):
            idle.append(self.enter(socket.create_connection(self.address, PATIENCE)))
            self.assertEqual(idle[oldest].recv(1), b"")
        self.assert_refused(self.request("/state"), 429, "512 connections")
        self.send("stop")
        self.assertEqual(self.server.wait(PATIENCE), 0)


if __name__ == "__main__":
    main()
