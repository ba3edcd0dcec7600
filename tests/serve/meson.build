wraps = '-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc'
if cc.has_link_argument(wraps) and not get_option('b_lto')
  test('attach',
    executable('test_attach', 'test_attach.c', link_args: wraps,
      objects: libwend_serve.extract_all_objects(recursive: false),
      dependencies: [process_dep, wend_dep, serve_deps]),
    suite: 'serve', timeout: 120)
endif

sdl_dep = dependency(have_audio ? 'sdl2' : '', required: false)
game = []
if sdl_dep.found()
  game = executable('game', '../../examples/sdl.c', c_args: '-DDEBUG',
                    dependencies: [wend_serve_dep, sdl_dep])
endif

# The rest are in Python, as a client would be. They use its standard library alone.
python = find_program('python3')
serve_env = {
  'WEND': wend_exe.full_path(),
  'WEND_GAME': sdl_dep.found() ? game.full_path() : '',
  'WEND_HAS_AUDIO': have_audio.to_string(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

foreach name : ['control', 'render', 'guards', 'osc', 'recording', 'examples', 'page']
  test(name, python,
    args: files('test_' + name + '.py'),
    env: serve_env,
    depends: [wend_exe, game],
    timeout: 300,
    suite: 'serve')
endforeach
