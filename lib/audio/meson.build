if have_audio
  lib_sources += files('block.c', 'channel_strip.c', 'decode.c', 'echo.c', 'filter.c', 'font.c',
                       'font_data.c', 'limiter.c', 'mix_output.c', 'mixer.c', 'note_cache.c',
                       'note_recording.c', 'resampler.c', 'reverb.c', 'ring_out.c', 'sample.c',
                       'sample_reader.c', 'sampler.c', 'song_mixer.c', 'streamer.c', 'submix.c',
                       'synth.c', 'synth_note.c', 'synth_thread.c', 'voice_reset.c')
  lib_sources += [builtin_font_source, soundtouch_dep.found() ? files('stretch.c') : []]
  lib_deps += [fluidsynth_dep, soxr_dep, soundtouch_dep]
else
  lib_sources += files('audio_off.c')
endif
