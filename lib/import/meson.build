lib_sources += files('bars.c', 'import.c', 'key.c', 'names.c', 'reader.c', 'slots.c',
                     'song_text.c', 'timing.c', 'track_text.c', 'voices.c')
