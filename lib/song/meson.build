lib_sources += files(
  'condition.c',
  'condition_search.c',
  'map.c',
  'phrase_text.c',
  'song.c',
)
