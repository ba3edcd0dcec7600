lib_sources += files(
  'serialize.c',
  'serialize_gameplay.c',
  'serialize_track.c',
)
