lib_sources += files('arena.c', 'assets.c', 'decimal.c', 'diagnostics.c', 'name_index.c',
                     'name_match.c', 'ring.c', 'status.c', 'tempo_map.c', 'ticks.c')
