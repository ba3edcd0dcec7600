lib_sources += files('check.c', 'check_states.c',
                     'clips.c', 'commands.c', 'conditions.c', 'fields.c', 'file.c',
                     'file_name.c', 'controls.c', 'sections.c', 'sound.c', 'time.c',
                     'generator.c', 'hits.c', 'judge.c', 'params.c', 'parser.c', 'paths.c',
                     'scala.c', 'scale.c', 'script.c', 'song.c', 'step.c', 'steps.c', 'text.c', 'tracks.c',
                     'tree.c', 'typing.c', 'density.c', 'values.c')
lib_sources += files('audio.c')
