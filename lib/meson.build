public_includes = include_directories('include')
private_includes = include_directories('.', 'include')

# Each layer adds to these.
lib_sources = []
lib_deps = [m_dep, yaml_dep]

foreach layer : ['base', 'platform', 'theory', 'compose', 'song', 'load', 'command', 'perform',
                 'save', 'midi', 'audio', 'engine', 'player', 'export', 'import']
  subdir(layer)
endforeach

feature_args = [
  '-DWEND_HAVE_AUDIO=@0@'.format(have_audio.to_int()),
  '-DWEND_HAVE_STRETCH=@0@'.format(soundtouch_dep.found().to_int()),
  '-DWEND_HAVE_DEVICES=@0@'.format(have_devices.to_int()),
  '-DWEND_HAVE_SOUNDCARD=@0@'.format((have_audio and have_devices).to_int()),
  '-DWEND_HAVE_JACK=@0@'.format(jack_dep.found().to_int()),
  '-DWEND_HAVE_ALSA=@0@'.format(alsa_dep.found().to_int()),
  '-DWEND_HAVE_PULSE=@0@'.format(pulse_dep.found().to_int()),
]

# Hidden visibility leaves the linker's own symbols, such as _end, exported.
exports = files('exports.map')
export_args = system_folder == 'win32' ? [] : cc.get_supported_link_arguments(
  '-Wl,--version-script=' + meson.current_source_dir() / 'exports.map')

# FluidSynth's OpenMP threads cannot be stopped, and crash if dlclose() takes their code away.
resident_args = have_audio ? cc.get_supported_link_arguments('-Wl,-z,nodelete') : []

# A parent project installs only what its programs need in order to run.
libwend = library('wend', lib_sources,
  c_args: feature_args + ['-DWEND_BUILDING', '-DWEND_VERSION="@0@"'.format(meson.project_version())],
  include_directories: private_includes,
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  link_args: export_args + resident_args,
  link_depends: exports,
  version: meson.project_version(),
  kwargs: system_folder == 'win32' ? {'name_prefix': '', 'soversion': ''} : {},
  install: not meson.is_subproject() or get_option('default_library') != 'static')

if not meson.is_subproject()
  install_subdir('include/wend', exclude_files: 'serve.h', install_dir: get_option('includedir'))

  # Two are named as plain libraries. FluidSynth's module would put -D_XOPEN_SOURCE=600 on every
  # game's command line, and libsndfile's asks for codecs whose development files few have.
  static_needs = []
  foreach dep : lib_deps
    kind = dep.type_name()
    if kind != 'internal' and (kind != 'pkgconfig' or dep.name() != 'sndfile')
      static_needs += dep
    endif
  endforeach
  if have_audio
    static_needs += ['-L' + fluidsynth_libdir, '-lfluidsynth',
                     '-L' + sndfile_dep.get_variable('libdir'), '-lsndfile']
  endif
  import('pkgconfig').generate(
    name: 'Wend', filebase: 'wend', description: 'A generative melody engine',
    version: meson.project_version(),
    libraries: ['-L${libdir}', '-lwend'],
    libraries_private: static_needs)
endif

# For programs: the public headers and the exported symbols, nothing else.
wend_dep = declare_dependency(link_with: libwend, include_directories: public_includes)
meson.override_dependency('wend', wend_dep)

# For tests of the inner layers.
wend_internal_dep = declare_dependency(
  link_with: static_library('wend-internal',
    objects: libwend.extract_all_objects(recursive: false), build_by_default: false),
  include_directories: private_includes,
  compile_args: feature_args,
  dependencies: lib_deps)
