lib_sources += files(
  'command.c',
  'parse.c',
  'schedule.c',
  'script.c',
)
