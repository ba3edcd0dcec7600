bed = custom_target('bed',
  input: 'bed.yaml',
  output: 'bed.ogg',
  command: [wend_exe, 'render', '@INPUT@', '--bars', '8', '--seamless', '-o', '@OUTPUT@'])

dungeon_archive = custom_target('dungeon',
  input: ['crypt.yaml', 'keep.yaml', bed, stem_files],
  output: 'dungeon.tar',
  command: [tar, '-cf', '@OUTPUT@',
            '-C', meson.current_source_dir(), 'crypt.yaml', 'keep.yaml',
            '-C', meson.current_build_dir(), 'bed.ogg',
            '-C', meson.current_build_dir() / '../stems', 'kit.flac', 'strike.flac'],
  install: true,
  install_dir: data_folder / 'examples/dungeon')
