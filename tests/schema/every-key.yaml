# Each key of each level. The test puts a file of two bars at loop.wav.
$schema: song.schema.json
wend: 1
title: 1999
tempo: {between: 96..112, every: 8 bars}
meter: 4/4
scale: D dorian
seed: 3
swing: 58
soundfont: builtin
chords: {steps: 0 3, every: 2 bars}
params:
  seen: {start: off, hold: 4s}
  heat: {range: 0..1, cc_in: 74}
  mode: {choices: [calm, wild]}
sections:
  chase:
    {when: seen, sync: beat, bars: 8, restart: no, cut: no, lead_in: fill, tempo: 140, meter: 3/4, scale: C minor, chords: 0}
  calm: {bars: 4, tempo: {between: 90..100}, chords: {steps: 0 4}}
form: calm calm loop
mix: {bars: [8, 16], lead_in: fill}
paths:
  corridor: {from: 1, to: on, steps: 3 2 3}
  stairs: {from: on, to: up, length: 4}
walker: {start: 1, moves: tap}
judge:
  {grid: 1/8, windows: {perfect: 30ms, good: 60ms, ok: 80ms}, levels: 4, offset: 0, idle: none, points: 5, ramp: 30s}
tracks:
  lead:
    instrument: 12
    bank: 3
    channel: 2
    pan: -0.5
    port: synth
    latency: 12ms
    mpe: off
    bend_range: 12
    when: true
    sync: now
    fade: 1 bar
    pick: order
    silence: 0.1
    clips:
      loose: {steps: 0, swing: 60, humanize: 8ms, length: 1 bar}
      plain: {steps: 0, rate: 1/8, gate: 0.5, velocity: 80, volume: 0.5, octave: 3, weight: 2, when: mode == calm}
      moved: {steps: [0, 2], octaves: {shifts: 0 1, every: bar}, follow: chords, voicing: close, direction: reverse, rhythm: x.x}
      drawn: {choose: 0 2 4, phrase: 1 bar, repeats: 2, lengths: {1/8: 1}, leap: 2, mutate: 0.5, cc: {74: heat}}
      alike: {like: 0 1 2 1, memory: 2}
      composed: {tune: jig, form: A B, range: 0..7, theme: 0 2, energy: 0.4, repeats: forever}
      driven: {tune: pop, energy: {param: heat, between: 1..0.2}}
      walks: {walk: yes}
  waves:
    steps: 0
    pan: {between: -1..1, every: bar, shape: saw}
    cc: {1: {between: 0..9}}
    volume: {param: heat, between: -6dB..1}
  mixed:
    steps: 0
    bus: ambience
    reverb: 0.5
    echo: {time: 375ms, feedback: 0.4, level: 0.3}
    fade: {in: 1 bar, out: 4s}
    pauses: true
  band: {tune: pop, part: bass}
  keys: {thru: scale}
  game: {steps: 0 1, chart: {preview: 2 beats}}
  tape: {clips: {loop: {stream: true, audio: loop.wav, bars: 2, pickup: 0, bpm: 96}}}
  kit: {clips: {beat: {drums: {kick: x..., 42: 5 of 8}}}}
cues:
  fill: {steps: 4, trigger: heat > 0.5, sync: bar, duck: 0.5}
  click: {clips: {a: {steps: 0}, b: {steps: 1, weight: 2}}, pauses: false}
