# `./dev fuzz` builds these with libFuzzer. In any other build they are tests that run their seeds.
with_fuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
trial = static_library('trial', 'trial.c', 'folder.c', dependencies: wend_internal_dep)

foreach name : ['steps', 'conditions', 'songs', 'commands', 'saves', 'scala', 'midi']
  target = executable('fuzz_' + name, 'fuzz_' + name + '.c', with_fuzzer ? [] : 'replay.c',
    link_with: trial, link_args: with_fuzzer ? '-fsanitize=fuzzer' : [],
    dependencies: wend_internal_dep)
  if not with_fuzzer
    test('seeds_' + name, target, args: meson.current_source_dir() / 'seeds' / name / '*',
      suite: 'fuzz', timeout: 120)
  endif
endforeach
