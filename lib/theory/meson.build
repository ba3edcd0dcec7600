lib_sources += files(
  'euclid.c',
  'general_midi.c',
  'pattern.c',
  'pitch.c',
  'scale.c',
)
lib_deps += scale_table_dep
