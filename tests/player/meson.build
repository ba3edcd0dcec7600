foreach name : ['alarm', 'throttle', 'input_commands', 'midi_output', 'clock_follower',
                'port_names', 'port_sender', 'midi_queue', 'player', 'heard', 'host_midi']
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      dependencies: [process_dep, wend_internal_dep]),
    suite: 'player')
endforeach

live_suites = ['port_set', 'ports', 'live_keys'] + (have_audio ? ['soundcard', 'synth_and_ports', 'transport'] : [])

jackd = find_program('jackd', required: false)
if not (jackd.found() and jack_dep.found())
  foreach name : live_suites
    test(name, find_program('sh'), args: ['-c', 'echo needs jackd and libjack; exit 77'],
      suite: 'player')
  endforeach
  subdir_done()
endif

live_lib = static_library('test_live', 'listener.c', 'server.c',
  c_args: ['-DJACKD="@0@"'.format(jackd.full_path()),
           '-DBUILD_ROOT="@0@"'.format(meson.project_build_root())],
  dependencies: [process_dep, jack_dep])

# They take turns, since they share one server name.
foreach name : live_suites
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      c_args: '-DWEND="@0@"'.format(wend_exe.full_path()),
      link_with: live_lib, dependencies: [process_dep, wend_internal_dep]),
    depends: wend_exe,
    is_parallel: false,
    timeout: 300,
    suite: 'player')
endforeach

if have_prompt
  test('live_prompt',
    executable('test_live_prompt', 'test_live_prompt.c', '../jam/pty.c',
      link_with: [live_lib, cli_test_lib], dependencies: process_dep),
    depends: wend_exe,
    is_parallel: false,
    timeout: 300,
    suite: 'player')
endif

# Each starts a server of its own.
desktop_needs = {
  'pulseaudio': ['pulseaudio', 'pactl'],
  'pipewire': ['pipewire', 'pipewire-pulse', 'wireplumber', 'pw-jack', 'pactl'],
}
foreach name, programs : desktop_needs
  found = pulse_dep.found()
  foreach program : programs
    found = found and find_program(program, required: false).found()
  endforeach
  if not found
    test(name, find_program('sh'), args: ['-c', 'echo needs ' + ' '.join(programs) + '; exit 77'],
      suite: 'player')
  elif name == 'pulseaudio'
    test(name,
      executable('test_pulseaudio', 'test_pulseaudio.c',
        link_with: live_lib, dependencies: [process_dep, wend_internal_dep]),
      timeout: 300,
      suite: 'player')
  else
    test(name, find_program('python3'),
      args: files('test_pipewire.py'),
      env: {'WEND': wend_exe.full_path(), 'PYTHONDONTWRITEBYTECODE': '1'},
      depends: wend_exe,
      timeout: 300,
      suite: 'player')
  endif
endforeach
