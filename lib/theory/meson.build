lib_sources += files('catalog.c', 'euclid.c', 'general_midi.c', 'pitch.c', 'scale.c')
lib_deps += scale_table_dep
