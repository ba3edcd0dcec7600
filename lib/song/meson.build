lib_sources += files(
  'chart_lanes.c',
  'condition.c',
  'condition_search.c',
  'map.c',
  'phrase_text.c',
  'song.c',
)
