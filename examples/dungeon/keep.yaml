# The second level of dungeon.c. It shares its recordings with the first.
title: Keep
tempo: 100
scale: A minor

params: {foes: false}

sections:
  fight: {when: foes, sync: beat}
  explore: {}

tracks:
  horn: {instrument: french horn, octave: 3, steps: 0 _ 4 _ | 5 4 2 _ | 3 _ 1 _ | 0 _ _ _}
  bass: {instrument: synth bass 1, octave: 2, rate: 1/8, steps: 0 . 0 0 . 0 4 .}
  drums: {audio: kit.flac, bars: 4, when: section == fight}

cues:
  hit: {audio: strike.flac, bars: 1 beat, sync: now, bus: effects}
  click: {steps: 14, instrument: marimba, rate: 1/16, sync: now, bus: effects, pauses: false}
