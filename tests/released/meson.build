test('released', find_program('python3'),
  args: [files('released.py'), 'check', executable('host', 'host.c', dependencies: wend_dep)]
    + (have_audio ? [] : ['--without-audio']),
  suite: 'core', timeout: 120)
