lib_sources += files('piano_roll/draw.c', 'piano_roll/layout.c', 'piano_roll/piano_roll.c',
                     'piano_roll/svg.c')
lib_sources += files('export.c', 'format.c', 'output_files.c', 'writer_thread.c')

if have_audio
  lib_sources += files('seamless.c', 'sound_file.c', 'sound_writer.c')
  lib_deps += sndfile_dep
endif
