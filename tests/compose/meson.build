foreach name : ['tunes', 'band', 'phrase_forms', 'composed_paths', 'styles', 'golden_seeds']
  test(name,
    executable('test_' + name, 'test_' + name + '.c', 'playing.c',
      link_with: core_rig, dependencies: core_test_deps),
    suite: 'compose', timeout: 400)
endforeach
