# A walker who moves on each good tap, and the judge.
tempo: 160
scale: D dorian
chords: {steps: 0 3, every: 1 bar}
paths:
  corridor: {from: hall, to: yard, steps: 3 (2 3) 0?1:2}
  stairs: {from: yard, to: tower, steps: 4 _ 7+9}
  unused: {from: hall, to: cellar, steps: -1 -2}
  bridge: {from: tower, to: hall, steps: 5 . 4 2}
walker: {start: hall, moves: tap}
judge: {grid: 1/4, windows: {perfect: 30ms, good: 60ms, ok: 90ms}, levels: [2, 4], offset: 5ms, idle: 1 bar, points: 5, ramp: 3s}
tracks:
  melody: {walk: true, follow: chords, gate: 2}
  echo: {walk: true, octave: 5, when: level >= 1 and streak > 1, sync: beat, cc: {1: level}}
  bell: {steps: 7, rate: 1 bar, when: score > 40}
