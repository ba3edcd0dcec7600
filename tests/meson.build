test_includes = include_directories('.')

# Every suite is one program: its own file, which defines test_suite(), and support/main.c.
test_dep = declare_dependency(
  link_with: static_library('test_main', 'support/main.c', dependencies: check_dep),
  include_directories: test_includes,
  compile_args: ['-DSOURCE_ROOT="@0@"'.format(meson.project_source_root())],
  dependencies: [check_dep, m_dep])

subdir('support')
subdir('core')
subdir('compose')
subdir('released')
subdir('midi')
subdir('import')
subdir('export')
if have_audio
  subdir('soundfont')
  subdir('audio')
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
