# Generated phrases.
title: Phrases
tempo: 200
scale: A minor pentatonic
seed: 7
params: {alert: {start: 0, range: 0..3}}
tracks:
  flute: {choose: 0 1 2 2 3 4 5, leap: 2, phrase: 1 bar, repeats: 1, mutate: 0.3, lengths: {1/8: 2, 1/4: 3, 1/2: 2}}
  bass: {octave: 2, like: 0 0 3 0 4 3, memory: 2, rate: 1/2, phrase: 2 bars, repeats: 2, mutate: 0.25}
  runs: {when: alert > 0, choose: 0 2 4, lengths: 1/12 3/16 1/16 3/8 3/4, repeats: 1}
  timed: {like: 0 1 2 4 2 1, rhythm: x..X...., rate: 1/8, phrase: 1 bar, repeats: 2}
