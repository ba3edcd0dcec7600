# The programs here are built against the installed library: see tests/install.
install_subdir(meson.current_source_dir(),
  exclude_files: 'meson.build', install_dir: data_folder)
