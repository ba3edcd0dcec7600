lib_sources += files(
  'chord.c',
  'chord_symbol.c',
  'euclid.c',
  'general_midi.c',
  'pattern.c',
  'pitch.c',
  'scale.c',
  'voicing.c',
)
lib_deps += scale_table_dep
