lib_sources += files('control.c', 'engine.c', 'event_queue.c', 'event_text.c', 'explain.c', 'query.c',
                     'render.c', 'restore.c', 'save.c')
lib_deps += threads_dep

lib_sources += files(have_devices ? ['player.c', 'player_playout.c', 'player_input.c'] : 'player_off.c')
