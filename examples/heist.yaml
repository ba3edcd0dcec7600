# The score that docs/adaptive.md builds, step by step.
title: Heist
tempo: 104
scale: E minor
chords: {steps: 0 0 5 3, every: 1 bar}

params:
  alert: {start: 0, range: 0..3}
  seen: {start: false, hold: 4s}

mix: {bars: [4, 8]}

sections:
  intro: {bars: 2}
  chase: {when: seen, sync: beat, lead_in: fill, tempo: 126, scale: E phrygian}
  sneak: {sync: 2 bars}

tracks:
  pad: {instrument: warm pad, octave: 3, rate: 1 bar, steps: 0+2+4, follow: chords}
  hats: {when: alert >= 1, fade: 1 bar, drums: {closed hi-hat: x.xx}}
  bass:
    instrument: synth bass 1
    octave: 2
    rate: 1/8
    follow: chords
    cc: {74: alert}
    clips:
      creep: {when: alert <= 1, steps: 0 . . 0 . . 4 .}
      stalk: {when: alert <= 2, weight: 2, steps: 0 . 0 . 2 . 0 .}
      run: {when: alert > 1, steps: 0 0 7 0}
  bells: {instrument: celesta, octave: 5, silence: 0.4, fade: 2 beats, choose: 0 2 4 6, lengths: 1/4 1/2}
  kit: {when: section == chase, drums: {kick: x..x..x., snare: ....X...}}

cues:
  fill: {drums: {snare: xxxX}}
  shot: {sync: 1/8, drums: {low tom: X.}}
  alarm: {trigger: alert == 3, sync: bar, duck: 0.5, instrument: brass section, steps: 0+1+4 _}
  ending: {instrument: tubular bells, rate: 1 bar, steps: 0+4+7}
