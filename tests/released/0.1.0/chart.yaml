# Tracks that the player plays.
tempo: 150
seed: 2
tracks:
  keys: {choose: 0 2 4, lengths: 1/4 1/2, chart: {preview: 2 beats}}
  low: {chart: true, rate: 1/2, clips: {first: {steps: C3> 1v50 _}, second: {steps: 2#}}}
