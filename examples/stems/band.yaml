# The recording session for score.yaml: four bars in which everyone plays at once. The build runs
#   wend render band.yaml --bars 4 -o band.flac --stems .
# which leaves a file for each track. Loops from any other program would do as well.
title: Band
tempo: 100
scale: D dorian
soundfont: builtin
chords: {steps: 0 0 2 3, every: 1 bar}

tracks:
  pad: {instrument: warm pad, octave: 3, rate: 1 bar, gate: 1, steps: 0+4+9, follow: chords}
  harp: {instrument: orchestral harp, rate: 1/8, steps: 0 4 7 9 11 9 7 4, follow: chords, pan: -0.3}
  vibes: {instrument: vibraphone, rate: 1/8, steps: 7 . . 4 . . 2 ., follow: chords, pan: 0.3}
  bass: {instrument: synth bass 1, octave: 2, rate: 1/8, steps: 0 . 0 0 . 0 7 4, follow: chords}
  shaker: {drums: {maracas: X.xx, side stick: ....x..x}}
  kit: {drums: {kick: x..x..x.x.....x., snare: ....x..., closed hi-hat: x.}}
  # Two notes lead into its second bar, where its two bars begin.
  horn: {instrument: french horn, rate: 1/8, steps: . . . . . . 3 4 | 7 _ _ _ 6 _ 4 _ | 5 _ _ 4 _ _ _ . | . . . . . . . .}
  strike: {rate: 1/4, drums: {crash: 1 of 16, low tom: 1 of 16}}
