# For `meson test --benchmark`. `./dev bench` also installs the peers.
benchmark('load', find_program(meson.current_source_dir() / 'load'), args: [wend_exe], timeout: 0)
benchmark('tunes', executable('bench_tunes', 'tunes.c', dependencies: wend_dep), timeout: 0)
if have_audio
  benchmark('peers', find_program('run'), args: [wend_exe], timeout: 0)
  benchmark('loops', find_program('loops'), timeout: 0,
    args: executable('bench_loops', 'loops.c', dependencies: [wend_dep, sndfile_dep, m_dep]))
  benchmark('recording',
    executable('bench_recording', 'recording.c', dependencies: [wend_dep, sndfile_dep, m_dep]),
    timeout: 0)
endif
if have_audio and have_devices and have_service
  benchmark('service', find_program(meson.current_source_dir() / 'service'), args: [wend_exe], timeout: 0)
endif
if have_audio and have_devices and jack_dep.found()
  benchmark('live', find_program('live'), timeout: 0, args: [wend_exe,
    executable('blocks', 'blocks.c', dependencies: wend_dep),
    executable('first_sound', 'first_sound.c', dependencies: [wend_dep, jack_dep])])
endif
wrap_send = '-Wl,--wrap=rtmidi_out_send_message'
if have_devices and jack_dep.found() and cc.has_link_argument(wrap_send)
  benchmark('timing', find_program(meson.current_source_dir() / 'timing'),
    args: executable('time_notes', 'time_notes.c', link_args: wrap_send,
      dependencies: wend_internal_dep),
    timeout: 0)
endif
