core_test_deps = [process_dep, wend_internal_dep, threads_dep]
core_rig = static_library('core_rig', 'cases.c', 'storm.c', 'take.c',
  dependencies: core_test_deps)

core_suites = [
  'options', 'verbs', 'recordings',
  'base', 'theory', 'notation', 'marks', 'spans', 'clips', 'song', 'errors', 'conditions', 'walker', 'judge',
  'commands', 'engine', 'chance', 'properties', 'storms', 'mutants', 'threads',
  'generator', 'harmony', 'phrases', 'chart', 'sections', 'cues', 'crossfades', 'controls', 'transport',
  'warnings', 'saves', 'adapted_saves', 'tunings', 'typing', 'limits', 'reload', 'seek', 'song_form',
  'tune_clips', 'motion',
  'keyboard', 'game_controls',
]

foreach name : core_suites
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: core_rig, dependencies: core_test_deps),
    suite: 'core', timeout: 300)
endforeach

if find_program('ctags-universal', required: false).found() and not meson.is_cross_build()
  test('layers', find_program('python3'),
    args: [files('test_layers.py'), meson.project_source_root(), meson.project_build_root()],
    depends: [libwend, wend_exe], suite: 'core', timeout: 300)
endif

wraps = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=free,--wrap=wend_arena_alloc'
if cc.has_link_argument(wraps) and not get_option('b_lto')
  test('memory',
    executable('test_memory', 'test_memory.c',
      link_with: core_rig, link_args: wraps, dependencies: core_test_deps),
    suite: 'core', timeout: 300)
  test('stalled_save',
    executable('test_stalled_save', 'test_stalled_save.c',
      link_with: core_rig, link_args: '-Wl,--wrap=wend_save_write', dependencies: core_test_deps),
    suite: 'core', timeout: 300)
endif
