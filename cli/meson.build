wend_exe = executable('wend',
  'main.c', 'arguments.c', 'flags.c', 'suggest.c', 'report.c', 'text.c', 'signals.c',
  'input.c', 'performance.c', 'table.c', 'console.c', 'display.c', 'recording.c',
  # One for each command.
  'check.c', 'help.c', 'instruments.c', 'notes.c', 'play.c', 'ports.c', 'render.c', 'scales.c',
  dependencies: wend_dep,
  install: true)
