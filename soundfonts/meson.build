font_sources = files('bytes.c', 'drums.c', 'dsp.c', 'instruments.c', 'kit.c', 'presets.c',
                     'programs.c', 'sf2.c', 'spectrum.c', 'timbres.c', 'tone.c')
if for_web
  builtin_font_source = font_sources + files('at_first_use.c')
  subdir_done()
endif

# Project arguments do not reach a program for the build machine when cross-compiling.
make_font = executable('make-font', font_sources, 'main.c',
  c_args: '-D_XOPEN_SOURCE=700',
  dependencies: meson.get_compiler('c', native: true).find_library('m', required: false),
  native: true)

builtin_font = custom_target('builtin-font',
  output: ['wend.sf2', 'builtin_font.c'],
  command: [make_font, '@OUTPUT0@', '@OUTPUT1@'],
  build_by_default: true)

builtin_font_file = builtin_font[0]
builtin_font_source = builtin_font[1]
