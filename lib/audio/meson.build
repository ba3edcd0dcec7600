if have_audio
  lib_sources += files('block.c', 'bus.c', 'ending.c', 'font.c', 'font_data.c', 'limiter.c',
                       'mixer.c', 'reverb.c', 'strip.c', 'synth.c')
  lib_sources += builtin_font_source
  lib_deps += fluidsynth_dep
else
  lib_sources += files('audio_off.c')
endif
