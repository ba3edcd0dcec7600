lib_sources += files('agenda.c', 'apply.c', 'clock.c', 'fader.c', 'grid.c', 'judge.c', 'line.c',
                     'params.c', 'part.c', 'performer.c', 'strides.c', 'voices.c', 'walker.c')
