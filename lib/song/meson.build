lib_sources += files(
  'chord_sequence.c',
  'condition.c',
  'condition_search.c',
  'map.c',
  'phrase_text.c',
  'song.c',
  'wave.c',
)
