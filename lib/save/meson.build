lib_sources += files(
  'fields.c',
  'reader.c',
  'snapshot.c',
  'writer.c',
)
