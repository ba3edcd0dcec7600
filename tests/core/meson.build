core_test_deps = [process_dep, wend_internal_dep, threads_dep]
core_rig = static_library('core_rig', 'cases.c', 'take.c', dependencies: core_test_deps)

core_suites = [
  'notation', 'clips', 'conditions', 'walker', 'judge', 'commands',
]

foreach name : core_suites
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: core_rig, dependencies: core_test_deps),
    suite: 'core', timeout: 120)
endforeach
