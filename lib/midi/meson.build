lib_sources += files('chunk.c', 'encoder.c', 'smf.c')
