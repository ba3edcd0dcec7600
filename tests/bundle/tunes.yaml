# Every style of tune at once, and all else whose events come from chance or floating-point arithmetic.
tempo: 117
scale: D dorian
chords: auto
params: {drive: {start: 0.2, range: 0..1}}
tracks:
  folk: {tune: folk, energy: drive, theme: 0 _ 4 3}
  jig: {tune: jig, humanize: 8ms}
  reel: {tune: reel, part: bass}
  waltz: {tune: waltz, part: chords}
  march: {tune: march, part: drums}
  lullaby: {tune: lullaby, form: A A', phrase: 2 bars}
  pop: {tune: pop, swing: 60%}
  chip: {tune: chip, energy: 1}
  ambient: {tune: ambient, volume: {between: 0.2..1, every: 3 bars, shape: sine}}
  drawn:
    choose: 0 1 2 4 7
    velocity: 60..110
    cc: {74: {between: 20..100, every: 5 beats, shape: sine}}
