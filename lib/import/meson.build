lib_sources += files(
  'composed_song.c',
  'import.c',
  'key.c',
  'names.c',
  'smf_reader.c',
  'song_file.c',
  'song_text.c',
  'step_text.c',
  'timing.c',
  'voices.c',
)
