cli_test_lib = static_library('test_cli', 'wend.c',
  c_args: '-DWEND_PROGRAM="@0@"'.format(wend_exe.full_path()),
  dependencies: process_dep)

foreach name : ['usage', 'notes', 'render', 'lookups', 'phrases', 'import', 'compose']
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: cli_test_lib, dependencies: [process_dep, wend_dep]),
    depends: wend_exe,
    timeout: 180,
    suite: 'cli')
endforeach
