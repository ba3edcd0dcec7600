project('wend', 'c',
  version: '0.1.0',
  meson_version: '>= 0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized',
                    'default_library=both'])

cc = meson.get_compiler('c')

# No fused multiply-add: a seed must give the same notes on every processor.
add_project_arguments('-D_XOPEN_SOURCE=700',
  cc.get_supported_arguments('-ffp-contract=off', '-Wshadow', '-Wstrict-prototypes',
    '-Wmissing-prototypes', '-Wvla', '-Wformat=2', '-Wno-format-nonliteral'),
  language: 'c')

for_web = host_machine.system() == 'emscripten'
system_folder = host_machine.system() == 'windows' ? 'win32' : 'posix'
if system_folder == 'win32'
  add_project_arguments('-DWIN32_LEAN_AND_MEAN', '-D_WIN32_WINNT=0x0A00', language: 'c')
elif host_machine.system() == 'darwin'
  add_project_arguments('-D_DARWIN_C_SOURCE', language: 'c') # or _XOPEN_SOURCE hides too much
endif

# A parent project gets the library alone, unless it asks for more.
tests_option = get_option('tests').disable_auto_if(meson.is_subproject())
have_program = (get_option('program').enabled() or tests_option.enabled() or
                (get_option('program').auto() and not meson.is_subproject()))
data_folder = get_option('datadir') / 'wend'

m_dep = cc.find_library('m', required: false)
yaml_dep = dependency('yaml-0.1')
fluidsynth_dep = dependency('fluidsynth', version: '>= 2.2', required: get_option('audio'))
sndfile_dep = dependency('sndfile', version: '>= 1.1', required: get_option('audio'))
vorbisfile_dep = dependency('vorbisfile', required: get_option('audio'))
mpg123_dep = dependency('libmpg123', version: '>= 1.27', required: get_option('audio'))
soxr_dep = dependency('soxr', required: get_option('audio'))
rtmidi_dep = dependency('rtmidi', include_type: 'system', required: get_option('devices'))
check_dep = dependency('check', required: tests_option.disable_auto_if(not have_program))
# Threads in WebAssembly need shared memory, which a page has only behind special headers.
threads_dep = for_web ? declare_dependency() : dependency('threads')

have_audio = (fluidsynth_dep.found() and sndfile_dep.found() and vorbisfile_dep.found() and
              mpg123_dep.found() and soxr_dep.found())
have_devices = rtmidi_dep.found()

# SoundTouch's C interface is a library of its own, which its pkg-config file leaves out. CMake and
# Autotools name it differently.
soundtouch_module = dependency(have_audio ? 'soundtouch' : '', required: false)
soundtouch_dep = dependency('', required: false)
foreach name : soundtouch_module.found() ? ['SoundTouchDLL', 'SoundTouchDll'] : []
  if not soundtouch_dep.found()
    soundtouch_dep = cc.find_library(name, dirs: soundtouch_module.get_variable('libdir'),
                                     required: false)
  endif
endforeach
if have_audio and not soundtouch_dep.found()
  message('Without SoundTouch and its C interface (-DSOUNDTOUCH_DLL=ON for its CMake),',
          'a recording cannot be stretched, so its bpm must be the tempo of its song.')
endif

if have_audio
  fluidsynth_libdir = fluidsynth_dep.get_variable('libdir')
  # FluidSynth's pkg-config file passes on the flags of all that it links, among them ncurses's
  # -D_XOPEN_SOURCE=600, which would replace ours. Its own headers need only their folder.
  fluidsynth_dep = declare_dependency(
    compile_args: '-I' + fluidsynth_dep.get_variable('includedir'),
    dependencies: fluidsynth_dep.partial_dependency(link_args: true, links: true))
endif

subdir('scales')
if have_audio
  subdir('soundfonts')
endif
subdir('lib')
subdir('lib/serve')
if for_web
  subdir('hosts/web')
endif
if have_program
  subdir('cli')
  subdir('examples')
  install_data('schema/song.schema.json', install_dir: data_folder)
  print_keys = executable('print-keys', 'schema/print_keys.c', 'lib/load/keys.c',
    include_directories: private_includes, build_by_default: false)
  executable('idiom-examples', 'tools/idiom/examples.c',
    dependencies: wend_internal_dep, build_by_default: false)
endif
if check_dep.found()
  subdir('tests')
endif
