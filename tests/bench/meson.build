# For `meson test --benchmark`. `./dev bench` also installs the peers.
if have_audio
  benchmark('peers', find_program('run'), args: [wend_exe], timeout: 0)
endif
if have_audio and have_devices and have_service
  benchmark('service', find_program(meson.current_source_dir() / 'service'), args: [wend_exe], timeout: 0)
endif
