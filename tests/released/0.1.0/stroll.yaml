# A walker who moves with the clock.
tempo: 180
swing: 62
paths: {lane: {from: a, to: b, steps: 0 1 _ (2 3) 4}, ring: {from: b, to: b, steps: 5 6*2 7?}}
walker: {moves: 1/8}
judge: {idle: none, ramp: none}
tracks: {feet: {walk: true}}
