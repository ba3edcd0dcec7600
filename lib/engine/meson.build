lib_sources += files('control.c', 'engine.c', 'event_queue.c', 'event_text.c', 'explain.c', 'query.c',
                     'render.c')
lib_deps += threads_dep

lib_sources += files('player.c',
  have_devices ? 'player_ports.c' : 'player_ports_off.c',
  have_devices and have_audio ? 'player_synth.c' : 'player_synth_off.c')
