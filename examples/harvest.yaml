# A whole piece: a form, written chords, and composed tunes with their band. Try another --seed.
title: Harvest
tempo: 112
scale: D major
seed: 4
form: intro verse chorus verse chorus outro

sections:
  intro: {bars: 4, chords: D G D A}
  verse: {bars: 8, chords: D G Bm A | D G (Em A7) D}
  chorus: {bars: 8, chords: G D Em (E7 A) | G F#7 (Bm A7) D}
  outro: {bars: 2, tempo: 92, chords: (G Gm) D}

tracks:
  melody:
    instrument: flute
    octave: 5
    when: section in [verse, chorus]
    repeats: forever  # so the verse and the chorus each come back with their own tune
    form: A A
    clips:
      verse: {when: section != chorus, tune: folk, range: -3..7}
      chorus: {when: section == chorus, tune: march, range: 0..9, energy: 0.6}
  bass:
    when: section in [verse, chorus]
    instrument: acoustic bass
    part: bass
    clips:
      verse: {when: section != chorus, tune: folk}
      chorus: {when: section == chorus, tune: march}
  guitar:
    when: section != outro
    instrument: nylon guitar
    octave: 3
    velocity: 68
    rate: 1/8
    gate: 2
    steps: 0 2 3 4 3 2 3 2
    follow: tones
  strings:
    when: section in [chorus, outro]
    instrument: strings
    octave: 4
    velocity: 56
    rate: 1/2
    gate: 1
    steps: 0+1+2
    follow: tones
    voicing: close
  drums: {when: section == chorus, tune: march, part: drums, velocity: 76}
  last: {when: section == outro, instrument: flute, octave: 5, velocity: 80, steps: 5 4 3 1 | 0 _ _ _}
