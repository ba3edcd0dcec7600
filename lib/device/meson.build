lib_sources += files('now.c')

if have_devices
  # RtMidi links these two where it has their back ends.
  jack_dep = dependency('jack', required: false)
  alsa_dep = dependency('alsa', required: false)
  lib_deps += [rtmidi_dep, threads_dep, jack_dep, alsa_dep]

  lib_sources += files(
    # These know no device or thread.
    'cable.c', 'clock_out.c', 'controls.c', 'feed.c', 'follower.c', 'names.c', 'queue.c',
    'routes.c', 'tracker.c',
    # These do.
    'panic.c', 'port.c', 'portable.c', 'rack.c', 'rack_watch.c', 'realtime.c', 'systems.c',
    'timer.c',
    jack_dep.found() ? ['jack.c', 'jack_wire.c'] : 'jack_off.c',
    alsa_dep.found() ? 'alsa.c' : 'alsa_off.c',
    have_audio ? 'card.c' : 'card_off.c')
  if have_audio
    lib_deps += fluidsynth_dep
  endif
endif
