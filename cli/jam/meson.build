curses_dep = dependency('ncursesw', required: get_option('jam'))
have_jam = curses_dep.found()
if not have_jam
  jam_sources = []
  subdir_done()
endif

# Its own compiler flags would set _XOPEN_SOURCE a second time, to an older value.
curses_dep = curses_dep.partial_dependency(link_args: true, links: true)

# These need no terminal and no engine, and have unit tests.
jam_pure_sources = files('keys.c', 'key_repeat.c', 'calibration.c', 'graph.c', 'map_layout.c')

jam_sources = jam_pure_sources + files(
  # What both commands use.
  'terminal.c', 'paint.c', 'playback.c', 'offset.c',
  'calibrate.c',
  'jam.c', 'screen.c', 'metronome.c', 'scoreboard.c', 'track_meters.c', 'scale_choice.c',
  # Paths, and charts.
  'steering.c', 'map_view.c', 'chart_view.c')
