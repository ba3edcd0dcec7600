# A score made only of audio files. The build makes them from band.yaml and puts this song beside
# them, so in a clone, play that copy:
#   wend play build/examples/stems/score.yaml --script examples/stems/score.script
title: Stems
tempo: 100

params:
  danger: {start: 0, range: 0..3}
  air: {start: 1, range: 0..1}         # 0 is under water

sections:
  fight: {when: danger >= 2, tempo: 116}   # the loops follow, at the same pitch
  explore: {}

# Each file is longer than its `bars`. The rest is its tail, which rings over the next pass.
tracks:
  pad: {audio: pad.flac, bars: 4, cc: {74: air}}
  figure:
    bars: 4
    fade: 2 beats
    cc: {74: air}
    clips:
      harp: {audio: harp.flac, when: danger == 0}
      vibes: {audio: vibes.flac, when: danger >= 1}
  bass: {audio: bass.flac, bars: 4, when: danger >= 1, sync: beat}
  drums:
    bars: 4
    clips:
      shaker: {audio: shaker.flac, when: danger == 1}
      kit: {audio: kit.flac, when: danger >= 2}
  horn: {audio: horn.flac, pickup: 1 bar, bars: 2, when: danger == 3}

cues:
  strike: {audio: strike.flac, bars: 1 beat, duck: 0.6}
  ending: {audio: strike.flac, bars: 1}
