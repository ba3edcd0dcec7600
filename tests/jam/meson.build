jam_test_dep = declare_dependency(
  link_with: static_library('test_jam_parts', jam_pure_sources, '../../cli/strbuf.c',
    dependencies: wend_dep),
  include_directories: include_directories('../../cli'),
  dependencies: [test_dep, wend_dep])

foreach name : ['keys', 'calibration', 'layout']
  test(name, executable('test_' + name, 'test_' + name + '.c', dependencies: jam_test_dep),
    timeout: 180,
    suite: 'jam')
endforeach

test('metronome',
  executable('test_metronome', 'test_metronome.c', '../../cli/jam/metronome.c', '../../cli/jam/paint.c',
    dependencies: [jam_test_dep, curses_dep]),
  suite: 'jam')

foreach name : ['jam', 'terminal', 'calibrate']
  test(name,
    executable('test_' + name, 'test_' + name + '.c', 'pty.c',
      link_with: cli_test_lib, dependencies: process_dep),
    depends: wend_exe,
    timeout: 300,
    suite: 'jam')
endforeach
