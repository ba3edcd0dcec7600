lib_sources += files('agenda.c', 'apply.c', 'chart.c', 'clock.c', 'fader.c', 'grid.c', 'judge.c',
                     'line.c', 'params.c', 'part.c', 'part_notes.c', 'performer.c', 'picker.c',
                     'reel.c', 'strides.c', 'voices.c', 'walker.c')
