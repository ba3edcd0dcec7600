lib_sources += files(
  'bars.c',
  'import.c',
  'key.c',
  'names.c',
  'smf_reader.c',
  'song_text.c',
  'step_text.c',
  'timing.c',
  'track_text.c',
  'voices.c',
)
