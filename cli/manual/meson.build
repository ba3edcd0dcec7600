make_manual = executable('make-manual',
  'main.c', 'roff.c', 'man_pages.c', 'completions.c',
  c_args: '-DDATA_FOLDER="@0@"'.format(get_option('prefix') / data_folder),
  link_with: cli_lib,
  dependencies: wend_dep)

docs = meson.project_source_root() / 'docs'
song_pages = files(docs / 'songs.md', docs / 'notation.md', docs / 'adaptive.md',
                   docs / 'harmony.md', docs / 'tunes.md',
                   docs / 'phrases.md', docs / 'commands.md', docs / 'audio.md')

manual_files = []
foreach file, recipe : {
  'wend.1': [get_option('mandir') / 'man1', 'program'],
  'wend-song.5': [get_option('mandir') / 'man5', ['song', song_pages]],
  'wend': [get_option('datadir') / 'bash-completion/completions', 'bash'],
  '_wend': [get_option('datadir') / 'zsh/site-functions', 'zsh'],
  'wend.fish': [get_option('datadir') / 'fish/vendor_completions.d', 'fish'],
}
  manual_files += custom_target('manual-' + file,
    output: file, command: [make_manual, recipe[1]], capture: true,
    install: true, install_dir: recipe[0])
endforeach
