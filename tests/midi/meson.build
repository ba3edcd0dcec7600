midi_test_lib = static_library('test_midi', 'events.c', 'reader.c',
  include_directories: public_includes, dependencies: check_dep)

foreach name : ['encoder', 'smf']
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: midi_test_lib, dependencies: [test_dep, wend_internal_dep]),
    suite: 'midi')
endforeach
