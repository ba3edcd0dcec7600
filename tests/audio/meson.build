audio_test_deps = [process_dep, wend_internal_dep, sndfile_dep]
audio_rig = static_library('audio_rig',
  'exporting.c', 'playing.c', 'rig.c', 'sine_font.c', 'sound.c',
  dependencies: audio_test_deps)

audio_suites = ['assets', 'audio_files', 'delivered_files', 'effects', 'export', 'font', 'game_mix',
                'loops', 'mixer', 'songs', 'note_recording', 'sound_files', 'streams']

# It replaces malloc(), which takes glibc, and which a sanitizer does too.
if get_option('b_sanitize') == 'none' and cc.has_function('__libc_memalign')
  audio_suites += 'real_time'
endif

foreach name : audio_suites
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: [audio_rig, core_rig], dependencies: audio_test_deps),
    suite: 'audio', timeout: 120)
endforeach

wrap = '-Wl,--wrap=wend_thread_start'
if cc.has_link_argument(wrap) and not get_option('b_lto')
  test('export_threads',
    executable('test_export_threads', 'test_export_threads.c',
      link_args: wrap, dependencies: audio_test_deps),
    suite: 'audio', timeout: 120)
endif
