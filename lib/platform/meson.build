# The headers show no system type. A system is a folder that implements them.
foreach name : ['clock.c', 'file.c', 'staged_file.c', 'thread.c']
  lib_sources += files(system_folder / name)
endforeach
if system_folder == 'win32'
  lib_sources += files('win32/handle.c')
else
  lib_deps += threads_dep
endif

if have_audio
  lib_sources += files('audio_codec.c', 'audio_input.c', 'loop_tags.c')
  lib_deps += [vorbisfile_dep, mpg123_dep]
endif
