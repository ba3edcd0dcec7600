lib_sources += files(
  'chord_sequence.c',
  'condition.c',
  'condition_search.c',
  'map.c',
  'song.c',
  'tune_rules.c',
  'tune_text.c',
  'value_list.c',
  'wave.c',
)
