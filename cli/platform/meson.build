system_sources = files(system_folder + '.c')
# For each program: a static library would lose it.
manifest = []
if system_folder == 'win32'
  manifest = import('windows').compile_resources('win32.rc', depend_files: 'win32.manifest',
                                                 include_directories: include_directories('.'))
endif
