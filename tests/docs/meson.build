if not (have_audio and meson.can_run_host_binaries())
  subdir_done()
endif

python = find_program('python3')
docs_env = {'BUILD_ROOT': meson.project_build_root(), 'PYTHONDONTWRITEBYTECODE': '1'}

test('stems', python,
  args: files('test_stems.py'),
  env: docs_env,
  depends: [wend_exe, stem_files],
  timeout: 300,
  suite: 'docs')

# The manual describes a build that has everything.
can_follow = have_devices and have_jam and have_service
foreach tool : ['jackd', 'curl', 'oscsend']
  can_follow = can_follow and find_program(tool, required: false).found()
endforeach
if not can_follow
  test('manual', find_program('sh'),
    args: ['-c', 'echo needs a full build, jackd, curl and oscsend; exit 77'], suite: 'docs')
  subdir_done()
endif

test('manual', python,
  args: files('test_manual.py'),
  env: docs_env,
  depends: [wend_exe, stem_files],
  protocol: 'tap',
  is_parallel: false, # like the others that use JACK
  timeout: 300,
  suite: 'docs')
