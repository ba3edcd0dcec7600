scale_table_dep = declare_dependency(include_directories: include_directories('.'))

if have_program
  install_data('harmonics.scl', 'just-major.scl', 'meantone.scl', 'neutral.scl', 'slendro.scl',
    'tritave.scl', install_dir: data_folder / 'scales')
endif
