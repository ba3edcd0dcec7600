subdir('jam')
subdir('serve')

wend_exe = executable('wend',
  'main.c', 'arguments.c', 'flags.c', 'suggest.c', 'report.c', 'text.c', 'signals.c',
  'input.c', 'performance.c', 'table.c', 'console.c', 'display.c', 'recording.c', 'phrases.c',
  'watch.c',
  # One for each command.
  'check.c', 'help.c', 'instruments.c', 'notes.c', 'play.c', 'ports.c', 'render.c', 'scales.c',
  'import.c',
  jam_sources, serve_sources,
  dependencies: [wend_dep, curses_dep, serve_deps, m_dep],
  install: true)
