foreach name : ['songs', 'round_trip']
  test(name,
    executable('test_' + name, 'test_' + name + '.c', 'files.c',
      link_with: core_rig, dependencies: core_test_deps),
    suite: 'import', timeout: 120)
endforeach
