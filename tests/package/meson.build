# A game that has Wend as a subproject. `run` puts the two together.
project('game', 'c')

executable('game', 'embed.c', dependencies: dependency('wend'))
