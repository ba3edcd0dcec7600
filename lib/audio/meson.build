if have_audio
  # FluidSynth's pkg-config file passes on the flags of all that it links, among them ncurses's
  # -D_XOPEN_SOURCE=600, which would replace ours. Its own headers need only their folder.
  fluidsynth_dep = declare_dependency(
    compile_args: '-I' + fluidsynth_dep.get_variable('includedir'),
    dependencies: fluidsynth_dep.partial_dependency(link_args: true, links: true))

  lib_sources += files('block.c', 'bus.c', 'ending.c', 'font.c', 'font_data.c', 'limiter.c',
                       'mixer.c', 'reverb.c', 'strip.c', 'synth.c')
  lib_sources += builtin_font_source
  lib_deps += fluidsynth_dep
else
  lib_sources += files('audio_off.c')
endif
