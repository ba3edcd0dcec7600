# The headers show no system type. A system is a folder that implements them.
lib_sources += files('posix/clock.c', 'posix/file.c', 'posix/staged_file.c', 'posix/thread.c')
lib_deps += threads_dep

if have_audio
  lib_sources += files('audio_codec.c', 'audio_input.c', 'loop_tags.c')
  lib_deps += [vorbisfile_dep, mpg123_dep]
endif
