lib_sources += files('command.c', 'search.c',
                     'composer.c', 'condition.c', 'generator.c', 'lanes.c', 'map.c', 'pattern.c',
                     'phrase_text.c', 'song.c')
