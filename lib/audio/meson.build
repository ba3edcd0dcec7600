if have_audio
  lib_sources += files('block.c', 'bus.c', 'decode.c', 'ring_out.c', 'song_mixer.c', 'song_mixer_play.c',
                       'filter.c', 'font.c', 'font_data.c', 'limiter.c', 'mixer.c', 'mixer_play.c',
                       'note_cache.c', 'sample_reader.c', 'reverb.c', 'sampler.c', 'stretch.c', 'synth_note.c',
                       'channel_strip.c',
                       'synth.c', 'sample.c', 'voice_reset.c')
  lib_sources += builtin_font_source
  lib_deps += [fluidsynth_dep, samplerate_dep, soundtouch_dep]
else
  lib_sources += files('audio_off.c')
endif
