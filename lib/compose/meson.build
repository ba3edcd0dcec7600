lib_sources += files(
  'phrase_generator.c',
  'phrase_rules.c',
)
