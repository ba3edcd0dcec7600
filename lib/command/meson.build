lib_sources += files(
  'batch.c',
  'command.c',
  'parse.c',
  'script.c',
  'step_recording.c',
)
