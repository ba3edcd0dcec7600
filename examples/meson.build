# The programs here are built against the installed library: see tests/install.
install_subdir(meson.current_source_dir(),
  exclude_files: ['meson.build', 'stems/meson.build', 'dungeon/meson.build'], install_dir: data_folder)

stem_files = []
dungeon_archive = []
if have_audio and meson.can_run_host_binaries()
  subdir('stems')
  tar = find_program('tar', required: false)
  if tar.found()
    subdir('dungeon')
  endif
endif
