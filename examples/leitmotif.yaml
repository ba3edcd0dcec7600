# One theme in a calm tune and in a battle tune. `set danger 1` starts the fight.
title: Leitmotif
scale: D minor
params:
  danger: {start: 0, range: 0..1}
sections:
  battle: {when: danger > 0.3, tempo: 144}
  calm: {tempo: 84}

tracks:
  flute: {when: section == calm, tune: folk, theme: &hero 0 _ 4 3 | 2 (1 0) 1 _, octave: 5, energy: 0.35}
  harp: {when: section == calm, tune: folk, part: chords, instrument: harp}
  horn: {when: section == battle, tune: march, theme: *hero, energy: danger}
  tuba: {when: section == battle, tune: march, part: bass}
  brass: {when: section == battle, tune: march, part: chords}
  drums: {when: section == battle, tune: march, part: drums}
