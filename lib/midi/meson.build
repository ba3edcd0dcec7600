lib_sources += files('channel.c', 'chunk.c', 'encoder.c', 'smf.c', 'tracks.c', 'zone.c')
