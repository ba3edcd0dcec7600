# Every mark, direction and kind of scale.
$schema: song.schema.json
wend: 1
title: Notation
tempo: {between: 150..180, every: 4 bars}
meter: 7/8
scale: f♯ Harmonic-Minor
seed: 11
swing: 60 at 1/8
soundfont: builtin
chords: {steps: 0 5 3 4, every: 1 bar}
params: {bright: {start: 0.25, range: 0..1, cc_in: 74}}
tracks:
  marks: &lead
    instrument: kalimba
    rate: 1/8
    steps: "0 -2 3# 3b | Eb4 . ~ 4 _, 0+2+4 (0 1 (2 _) .) 3*3 5> 6v70 1? 2?25 3?1:2 4*2? 4?*2 (1 2)>"
  back: {<<: *lead, instrument: 12, bank: 3, channel: 7, pan: -0.5, port: synth, latency: 12ms, mpe: off,
         rate: 1/2, steps: 0 _ (1 2) 70, direction: reverse, gate: 0.5, velocity: 70}
  bounce: {rate: 3 beats, steps: [0, _, 1, 2], direction: pingpong, gate: 1.5, follow: chords, octave: 2}
  shuffle: {rate: 400ms, steps: 0 _ 1 2 3, direction: random, octaves: {shifts: 0 1, every: 8 beats}, volume: bright}
  timed: {rate: 3/16, steps: 0 . 2 _ 4, rhythm: 3 of 8 shift 1, volume: 0.7}
  lanes:
    rate: 1/2
    steps: 0 4
    cc: {74: bright, 71: 0 40 . 127, 64: 127 0, pressure: 10 90, bend: -1 0.5, nrpn 1234: 0 16383}
  kit: {rate: 1/12, drums: {kick: X..... | ..x..., 42: 2 of 9}}
