lib_sources += files('arena.c', 'decimal.c', 'diagnostics.c', 'ring.c', 'status.c')
