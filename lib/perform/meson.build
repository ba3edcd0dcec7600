lib_sources += files('agenda.c', 'apply.c', 'chart.c', 'clock.c', 'conductor.c', 'cues.c', 'deck.c',
                     'deck_jump.c', 'deck_notes.c',
                     'deck_player.c', 'ending.c', 'fader.c', 'grid.c', 'judge.c',
                     'line.c', 'params.c', 'part.c', 'part_audio.c', 'part_controls.c',
                     'part_gain.c', 'part_notes.c', 'performer.c', 'picker.c', 'reel.c',
                     'setting.c', 'strides.c', 'tour.c', 'tour_part.c', 'tour_player.c',
                     'transport.c', 'voices.c', 'walker.c')
