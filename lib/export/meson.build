lib_sources += files('roll.c', 'roll_layout.c', 'roll_page.c', 'roll_svg.c', 'roll_system.c')
lib_sources += files('export.c', 'format.c', 'outputs.c', 'relay.c', 'staged_file.c')

if have_audio
  lib_sources += files('sound_file.c', 'sound_writer.c')
  lib_deps += sndfile_dep
else
  lib_sources += files('sound_writer_off.c')
endif
