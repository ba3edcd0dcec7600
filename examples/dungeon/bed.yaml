# The build records this as bed.ogg, the ambient bed that crypt.yaml streams.
title: Bed
tempo: 60
scale: D dorian
soundfont: builtin

tracks:
  drone: {instrument: warm pad, octave: 2, rate: 2 bars, gate: 1, steps: 0+4 0+3 -1+4 0+4}
  drips: {instrument: celesta, octave: 6, steps: "0?20 4?20 2?20", velocity: 30..60, reverb: 0.8}
