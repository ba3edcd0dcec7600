curses_dep = dependency('ncursesw', required: get_option('jam'))
have_jam = curses_dep.found()
if not have_jam
  jam_sources = files('games.c', 'games_off.c')
  subdir_done()
endif

# Its own compiler flags would set _XOPEN_SOURCE a second time, to an older value.
curses_dep = curses_dep.partial_dependency(link_args: true, links: true)

# These need no terminal and no engine, and have unit tests.
jam_pure_sources = files('keys.c', 'repeats.c', 'take.c', 'graph.c', 'spread.c', 'layout.c')

jam_sources = jam_pure_sources + files(
  # What both commands use.
  'games.c', 'terminal.c', 'paint.c', 'sound.c', 'offset.c',
  'calibrate.c',
  'jam.c', 'controls.c', 'screen.c', 'delay.c', 'pulse.c', 'tally.c', 'band.c', 'tuning.c',
  # Paths, and charts.
  'walk.c', 'map.c', 'choices.c', 'canvas.c',
  'chart.c', 'highway.c')
