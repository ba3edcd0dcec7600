if have_devices
  # RtMidi links these two where it has their back ends.
  jack_dep = dependency('jack', required: false)
  alsa_dep = dependency('alsa', required: false)
  lib_deps += [rtmidi_dep, threads_dep, jack_dep, alsa_dep]

  lib_sources += files(
    # These know no device or thread.
    'throttle.c', 'clock_out.c', 'input_commands.c', 'midi_output.c', 'clock_follower.c', 'port_names.c', 'midi_queue.c',
    'routing.c', 'clock_filter.c',
    # These do.
    'alarm.c', 'panic.c', 'port_sender.c', 'rtmidi.c', 'port_set.c', 'port_watch.c', 'midi_systems.c',
    'drivers/timer.c', 'player.c', 'playout.c', 'midi_input.c',
    jack_dep.found() ? ['drivers/jack.c', 'drivers/jack_midi.c'] : 'drivers/jack_off.c',
    alsa_dep.found() ? 'alsa.c' : 'alsa_off.c',
    have_audio ? 'drivers/soundcard.c' : 'drivers/soundcard_off.c')
  if have_audio
    lib_deps += fluidsynth_dep
  endif
else
  lib_sources += files('player_off.c')
endif
