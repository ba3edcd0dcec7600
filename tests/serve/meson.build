# These are in Python, as a client would be. They use its standard library alone.
python = find_program('python3')
serve_env = {
  'WEND': wend_exe.full_path(),
  'WEND_HAS_AUDIO': have_audio.to_string(),
  'PYTHONDONTWRITEBYTECODE': '1',
}

foreach name : ['control', 'render', 'guards', 'osc', 'recording', 'examples', 'page']
  test(name, python,
    args: files('test_' + name + '.py'),
    env: serve_env,
    depends: wend_exe,
    timeout: 300,
    suite: 'serve')
endforeach
