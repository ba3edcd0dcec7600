test_includes = include_directories('.')

# Windows has no fork(), so there Check runs all of a suite's tests in one process.
system_test_dep = []
if system_folder == 'win32'
  system_test_dep = declare_dependency(sources: manifest,
    # Check's formats are C99's, but its header has them checked as Microsoft's.
    compile_args: ['-include', meson.current_source_dir() / 'support/win32.h', '-Wformat=0', '-O0'],
    dependencies: threads_dep)
endif

# Every suite is one program: its own file, which defines test_suite(), and support/main.c.
test_dep = declare_dependency(
  link_with: static_library('test_main', 'support/main.c',
                            dependencies: [check_dep, system_test_dep]),
  include_directories: test_includes,
  compile_args: ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
  dependencies: [check_dep, m_dep, system_test_dep])

subdir('support')
subdir('core')
if have_audio
  subdir('audio')
endif
if system_folder == 'win32'
  subdir_done()
endif
subdir('compose')
subdir('released')
subdir('midi')
subdir('import')
subdir('export')
if have_audio
  subdir('soundfont')
endif
subdir('cli')
if have_audio
  subdir('schema')
endif
if have_jam
  subdir('jam')
endif
subdir('player')
subdir('fuzz')
subdir('install')
if have_service
  subdir('serve')
endif
subdir('docs')
subdir('bench')
