lib_sources += files(
  'now.c',
  'realtime.c',
  'staged_file.c',
)
lib_deps += threads_dep
