# The song that the benchmark of the service posts: a full band that never rests.
title: Band
tempo: 120
scale: A minor
chords: {steps: 0 5 2 6, every: 1 bar}

tracks:
  lead: {instrument: square, rate: 1/8, octave: 5, steps: 0 2 4 2 (5 4) 2 1 _ 0 -1 0 2 4 _ 7 .}
  arpeggio: {instrument: marimba, rate: 1/16, steps: 0 2 4 7, direction: pingpong, follow: chords}
  keys: {instrument: electric piano 1, rate: 1/8, steps: 0+2+4 . . 0+2+4 . . 0+2+6 ., follow: chords}
  pad: {instrument: warm pad, rate: 1 bar, octave: 3, steps: 0+2+4+7, follow: chords}
  bass: {instrument: synth bass 1, rate: 1/8, octave: 2, steps: 0 0 7 0 0 4 0 7, follow: chords}
  drums:
    drums: {kick: x...x...x...x..x, snare: ....x..., closed hi-hat: X.xx, crash: 1 of 64}
