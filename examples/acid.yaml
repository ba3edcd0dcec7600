# A live set. docs/live.md walks through it: wend play examples/acid.yaml --in KEYBOARD
title: Acid
tempo: 126
scale: A minor
swing: 54
chords: keys
params:
  fill: false
  cutoff: {start: 0.4, range: 0..1, cc_in: 74}
tracks:
  bass:
    steps: 0> 0 7~ 0 . 0c71=120 2~ 0 -1> . 0 7c71=120~ 4 0?60 <2 -3> -1~
    rate: 1/16
    octave: 2
    follow: chords
    gate: 0.6
    volume: -2dB
    instrument: synth-bass-1
    cc: {74: {param: cutoff, between: 45..120}, 71: 90, 65: 127, 5: 12}
  pad:
    steps: 0+1+2
    rate: 1 bar
    gate: 1
    follow: tones
    voicing: close
    instrument: 90
    volume: -4dB
    cc: {74: {between: 50..100, every: 8 bars}}
  arp: {steps: 0 1 2 3 4 3 2 1, rate: 1/16, follow: tones, gate: 0.5, velocity: 70..100, instrument: 82,
        pan: {between: -0.5..0.5, every: 2 bars}}
  keys: {thru: scale, instrument: 5, pan: -0.2}
  drums:
    length: 1 bar
    drums:
      kick: X...
      clap: ....x...
      hat: xo.o
      oh: ..x?!fill.
      snare: . . . . . . . . x?fill . x?fill x?fill x?fill x*2?fill X?4:4 x*3?4:4
