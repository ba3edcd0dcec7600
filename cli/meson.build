subdir('platform')
subdir('jam')
subdir('prompt')
if have_jam or have_prompt
  system_sources += files('terminal_signals.c')
endif

# All but main(), so that the manual can be made from its tables.
cli_lib = static_library('cli',
  'commands.c', 'arguments.c', 'flags.c', 'report.c', 'strbuf.c', 'signals.c',
  'input.c', 'performance.c', 'event_table.c', 'console.c', 'display.c', 'recording.c', 'watch.c',
  'commands/check.c', 'commands/compose.c',
  'commands/import.c', 'commands/instruments.c', 'commands/jam_help.c',
  'commands/notes.c', 'commands/panic.c', 'commands/play.c', 'commands/ports.c',
  'commands/render.c', 'commands/scales.c', 'commands/serve.c',
  system_sources, jam_sources, prompt_sources, have_service ? files('serve.c') : [],
  c_args: ['-DHAVE_JAM=@0@'.format(have_jam.to_int()),
           '-DHAVE_SERVICE=@0@'.format(have_service.to_int())],
  dependencies: [wend_dep, curses_dep, edit_dep, wend_serve_dep, m_dep])

# Outside /usr the loader may not know of the library's folder.
library_folder = get_option('prefix') / get_option('libdir')
if get_option('bindir') == 'bin' and host_machine.system() != 'darwin'
  library_folder = '$ORIGIN/..' / get_option('libdir')
endif

wend_exe = executable('wend', 'main.c', manifest,
  link_with: cli_lib,
  dependencies: wend_dep,
  install: true,
  install_rpath: get_option('prefix') == '/usr' ? '' : library_folder)
meson.override_find_program('wend', wend_exe)

if meson.can_run_host_binaries()
  subdir('manual')
endif
