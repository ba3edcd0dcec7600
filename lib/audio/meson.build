if have_audio
  lib_sources += files('block.c', 'bus.c', 'decode.c', 'ending.c', 'ensemble.c', 'ensemble_play.c',
                       'filter.c', 'font.c', 'font_data.c', 'limiter.c', 'mixer.c', 'mixer_play.c',
                       'note_cache.c', 'reader.c', 'reverb.c', 'sampler.c', 'stretch.c', 'strike.c',
                       'strip.c',
                       'synth.c', 'tape.c', 'washer.c')
  lib_sources += builtin_font_source
  lib_deps += [fluidsynth_dep, samplerate_dep, soundtouch_dep]
else
  lib_sources += files('audio_off.c')
endif
