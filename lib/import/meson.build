lib_sources += files(
  'import.c',
  'key.c',
  'names.c',
  'smf_reader.c',
  'song_text.c',
  'step_text.c',
  'timing.c',
  'voices.c',
)
