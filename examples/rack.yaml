# A mono synth and a drum machine on their own MIDI ports, under a pad on the built-in synth:
#   wend play rack.yaml --port mono=Minilogue --port box=TR-8 --clock-out --in nanoKONTROL
# Without the flags, the built-in synth plays all of it.
title: Rack
tempo: 124
scale: F phrygian
swing: 56

params:
  cutoff: {start: 0.3, range: 0..1, cc_in: 74}   # a knob
  breakdown: {start: false, cc_in: 64}           # the sustain pedal takes the kick out

# The tracks with a port name no instrument, so the machines keep the sounds that they are set to.
tracks:
  acid:
    port: mono
    channel: 3
    latency: 4ms
    octave: 2
    rate: 1/16
    steps: 0> 0 7 0 . 1 0 _ 0> . 7?1:2 6 0 . 3*2 1
    cc: {74: cutoff, 71: 20 40 80 110}
  kick:
    port: box
    channel: 10
    when: not breakdown
    drums: {kick: x...}
  tops:
    port: box
    channel: 10
    drums: {42: 7 of 16, 39: ....x...}
  pad:
    instrument: warm pad
    octave: 3
    rate: 2 bars
    volume: 0.7
    steps: 0+2+4 1+3+5
