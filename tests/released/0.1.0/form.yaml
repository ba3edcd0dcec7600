# Params, conditions, sections, mixes, clips and cues.
title: Form
tempo: 180
scale: E minor
seed: 5
swing: 56
chords: {steps: 0 3, every: 2 bars}
params:
  paused: false
  mode: [explore, combat]
  phase: {choices: [a, b], start: b}
  alert: {start: 1, range: 0..3}
  seen: {start: false, hold: 2s}
  hurt: {start: false, hold: 2 bars}
sections:
  intro: {bars: 1}
  chase: {when: seen, sync: beat, lead_in: fill, tempo: 200, scale: E phrygian, meter: 3/4, chords: 0 1}
  fight: {when: mode == combat and not paused, sync: now, bars: 2, restart: false}
  calm: {sync: 2 bars}
mix: {bars: [2, 3], lead_in: riser}
tracks:
  pad: {instrument: warm pad, rate: 1 bar, steps: 0+4, follow: chords, fade: 2 beats, when: previous != chase or bar >= 9}
  bass:
    octave: 2
    rate: 1/2
    fade: 1 bar
    clips:
      creep: {when: alert <= 1, steps: 0 . 4}
      stalk: {when: alert in 1..2, weight: 2, steps: 0 2}
      run: {when: alert > 1, steps: 0 7}
  turns: {pick: order, rate: 1/2, clips: {one: {steps: 0 1}, two: {steps: 4}}, when: phase == b and (hurt or seconds < 3)}
  "odd one": {pick: loop, silence: 0.3, sync: beat, rate: 1/2, clips: {low: {steps: -3}, high: {steps: 9 8}}}
  kit: {when: section == chase, sync: now, rate: 1/4, drums: {kick: x.., snare: .X}}
cues:
  fill: {drums: {snare: x.x.x.xX}}
  riser: {steps: 4 5 6, instrument: flute, channel: 12, pan: 0.5}
  alarm: {trigger: alert == 3, sync: bar, duck: 0.5, rate: 1 bar, steps: 0+1 2}
  ouch: {trigger: hurt, sync: 1/8, choose: 0 2 4, phrase: 2 beats, repeats: 2}
  ending: {rate: 1 bar, steps: 0+4+7}
