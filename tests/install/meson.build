# The checks know the usual layout on Linux, and a sanitized library would need its runtime.
if (meson.is_subproject() or meson.is_cross_build() or host_machine.system() != 'linux' or
    get_option('b_sanitize') != 'none' or get_option('b_coverage') or
    get_option('default_library') != 'both')
  subdir_done()
endif

checks = ['program', 'symbols', 'headers', 'man_pages', 'bash', 'zsh', 'fish', 'offered_values',
          'shared', 'static', 'cpp']
if have_audio
  checks += ['unload', 'stems', 'sdl', 'dungeon', 'python', 'csharp', 'csharp_binding']
endif
libraries = [libwend.get_static_lib()]
if have_service
  checks += ['service_symbols'] + (have_audio ? ['attached'] : [])
  libraries += libwend_serve.get_static_lib()
endif

test('install', find_program('run'),
  args: [meson.project_build_root(), get_option('prefix') / get_option('libdir'), checks],
  depends: [wend_exe, manual_files, stem_files, dungeon_archive, libraries],
  protocol: 'tap',
  suite: 'install',
  timeout: 300)
