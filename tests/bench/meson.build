# For `meson test --benchmark`. `./dev bench` also installs the peers.
if have_audio
  benchmark('peers', find_program('run'), args: [wend_exe], timeout: 0)
endif
