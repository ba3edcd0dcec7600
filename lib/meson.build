public_includes = include_directories('include')
private_includes = include_directories('.', 'include')

# Each layer adds to these.
lib_sources = []
lib_deps = [m_dep, yaml_dep]

foreach layer : ['base', 'theory', 'song', 'load', 'perform', 'midi', 'audio', 'device', 'engine',
                 'export', 'import']
  subdir(layer)
endforeach

feature_args = [
  '-DWEND_HAVE_AUDIO=@0@'.format(have_audio.to_int()),
  '-DWEND_HAVE_DEVICES=@0@'.format(have_devices.to_int()),
]

libwend = both_libraries('wend', lib_sources,
  c_args: feature_args + ['-DWEND_BUILDING', '-DWEND_VERSION="@0@"'.format(meson.project_version())],
  include_directories: private_includes,
  dependencies: lib_deps,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true)

install_subdir('include/wend', install_dir: get_option('includedir'))

# For programs: the public headers and the exported symbols, nothing else.
wend_dep = declare_dependency(
  link_with: libwend.get_shared_lib(),
  include_directories: public_includes)

# For tests of the inner layers.
wend_internal_dep = declare_dependency(
  link_with: libwend.get_static_lib(),
  include_directories: private_includes,
  compile_args: feature_args,
  dependencies: lib_deps)
