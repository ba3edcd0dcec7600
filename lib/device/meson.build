lib_sources += files('now.c')

if have_devices
  # RtMidi links these two where it has their back ends.
  jack_dep = dependency('jack', required: false)
  alsa_dep = dependency('alsa', required: false)
  lib_deps += [rtmidi_dep, threads_dep, jack_dep, alsa_dep]

  lib_sources += files('names.c', 'port.c', 'queue.c', 'rack.c', 'realtime.c', 'wire.c',
    jack_dep.found() ? 'jack.c' : 'jack_off.c',
    alsa_dep.found() ? 'alsa.c' : 'alsa_off.c')
  if have_audio
    lib_sources += files('card.c')
    lib_deps += fluidsynth_dep
  endif
endif
