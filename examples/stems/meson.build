stems = ['band.flac']
stem_folders = [false] # the score does not play the mix
foreach name : ['pad', 'harp', 'vibes', 'bass', 'shaker', 'kit', 'horn', 'strike']
  stems += name + '.flac'
  stem_folders += data_folder / 'examples/stems'
endforeach

stem_files = custom_target('stems',
  input: 'band.yaml',
  output: stems,
  command: [wend_exe, 'render', '@INPUT@', '--bars', '4', '-o', '@OUTPUT0@', '--stems', '@OUTDIR@'],
  install: true,
  install_dir: stem_folders)

# A song finds its files beside itself.
configure_file(input: 'score.yaml', output: 'score.yaml', copy: true)
