lib_sources += files('condition.c', 'map.c', 'pattern.c', 'song.c')
