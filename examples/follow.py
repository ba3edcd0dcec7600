#!/usr/bin/env python3
"""Turns up the music of `wend serve examples/club.yaml`, and waits to hear the hats come in.

Usage: follow.py [URL]
"""
import json
import sys
from urllib.request import urlopen

url: str = sys.argv[1] if len(sys.argv) > 1 else "http://127.0.0.1:7440/"

# Listening first means that nothing which the command causes can be missed.
with urlopen(url + "events") as stream:
    urlopen(url + "command", b"set intensity 5").close()
    for line in stream:
        if line.startswith(b"data:"):
            event = json.loads(line[5:])
            if event["type"] == "note" and event["track"] == "hats":
                print(f"the hats play {event['clip']} at beat {event['beat']}")
                break
