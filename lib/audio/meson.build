lib_sources += files('audio_off.c')
