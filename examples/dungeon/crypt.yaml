# The first level of dungeon.c. The build packs it into dungeon.tar, with its recordings.
title: Crypt
tempo: 100
scale: D dorian

params: {foes: false}

sections:
  fight: {when: foes, sync: beat}
  explore: {}

tracks:
  bed: {audio: bed.ogg, bpm: none, stream: true, volume: 0.6}
  harp: {instrument: orchestral harp, rate: 1/8, choose: 0 2 4 7 9, reverb: 0.5}
  drums: {audio: kit.flac, bars: 4, when: section == fight}

cues:
  hit: {audio: strike.flac, bars: 1 beat, sync: now, bus: effects}
  click: {steps: 14, instrument: marimba, rate: 1/16, sync: now, bus: effects, pauses: false}
