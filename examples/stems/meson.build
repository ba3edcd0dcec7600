stems = []
foreach name : ['band', 'pad', 'harp', 'vibes', 'bass', 'shaker', 'kit', 'horn', 'strike']
  stems += name + '.flac'
endforeach

stem_files = custom_target('stems',
  input: 'band.yaml',
  output: stems,
  command: [wend_exe, 'render', '@INPUT@', '--bars', '4', '-o', '@OUTPUT0@', '--stems', '@OUTDIR@'],
  build_by_default: true)

# A song finds its files beside itself.
stem_score = configure_file(input: 'score.yaml', output: 'score.yaml', copy: true)
