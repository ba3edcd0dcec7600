# These know no device or thread.
lib_sources += files('clock_filter.c', 'clock_follower.c', 'clock_out.c', 'input_commands.c',
                     'midi_output.c', 'midi_queue.c', 'phase_lock.c', 'port_names.c', 'routing.c',
                     'throttle.c', 'transport_follower.c', 'transport_leader.c')
# These need none of the device libraries, so a player with the timer is in every build.
lib_sources += files('alarm.c', 'drivers/timer.c', 'host_midi.c', 'midi_input.c',
                     'midi_systems.c', 'panic.c',
                     'player.c', 'playout.c', 'port_sender.c', 'port_set.c')

# RtMidi links these two where it has their back ends.
jack_dep = dependency(have_devices ? 'jack' : '', required: false)
alsa_dep = dependency(have_devices ? 'alsa' : '', required: false)
pulse_dep = dependency(have_devices and have_audio ? 'libpulse-simple' : '', required: false)
if have_devices
  lib_deps += [rtmidi_dep, jack_dep, alsa_dep, pulse_dep]
  lib_sources += files('rtmidi.c',
                       jack_dep.found() ? ['drivers/jack.c', 'drivers/jack_transport.c'] : [],
                       alsa_dep.found() ? ['alsa.c', 'alsa_sequencer.c'] : [],
                       pulse_dep.found() ? 'drivers/pulse.c' : [],
                       have_audio ? 'drivers/soundcard.c' : [])
endif
