lib_sources += files(
  'arguments.c',
  'batch.c',
  'command.c',
  'loading.c',
  'parse.c',
  'script.c',
  'step_recording.c',
)
