# Audio clips.
tempo: 120
params: {danger: false}
tracks:
  bed: {audio: 4s.wav}
  horn: {audio: 3.4s.wav, bpm: 100, pickup: 1 beat, bars: 1, when: danger, pan: 0.3}
  loop: {fade: 2 beats, clips: {soft: {audio: 2s.wav, when: not danger}, hard: {audio: 4s.wav, bars: 2, when: danger}}}
cues:
  strike: {audio: 2s.wav, pickup: 1/8, bars: 1 beat, duck: 0.6}
