lib_sources += files(
  'channel.c',
  'encoder.c',
  'mpe_zone.c',
  'smf.c',
  'smf_track.c',
)
