foreach name : ['file', 'programs', 'drums']
  test('soundfont-' + name,
    executable('test_' + name, 'test_@0@.c'.format(name), 'listen.c',
      c_args: '-DFONT_PATH="@0@"'.format(builtin_font_file.full_path()),
      include_directories: private_includes,
      dependencies: [test_dep, fluidsynth_dep]),
    depends: builtin_font,
    suite: 'soundfont',
    timeout: 120)
endforeach
