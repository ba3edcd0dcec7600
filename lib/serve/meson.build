# A parent project gets it only by asking.
service_option = get_option('service').disable_auto_if(not have_program)
serve_deps = [dependency('libmicrohttpd', version: '>= 0.9.74', required: service_option),
              dependency('jansson', version: '>= 2.11', required: service_option),
              dependency('liblo', required: service_option)]
have_service = serve_deps[0].found() and serve_deps[1].found() and serve_deps[2].found()
wend_serve_dep = dependency('', required: false)
if not have_service
  subdir_done()
endif
serve_deps += [threads_dep, m_dep]

subdir('web')
web_source = custom_target('web',
  input: web_files,
  output: 'web_files.c',
  command: [executable('embed', 'embed.c', native: true), '@INPUT@'],
  capture: true)

serve_sources = files(
  'service.c', 'settings.c', 'address.c', 'errors.c', 'reply.c',
  # The song that is playing.
  'live_song.c', 'event_stream.c', 'reloader.c',
  'describe.c', 'history.c', 'json_values.c', 'string_builder.c',
  'http.c', 'guard.c', 'routes.c',
  'renderer.c', 'render_request.c', 'fonts.c', 'worker_pool.c',
  'osc.c', 'osc_packet.c', 'osc_sender.c', 'osc_subscribers.c')

libwend_serve = library('wend-serve', serve_sources, web_source,
  dependencies: [wend_dep, serve_deps],
  gnu_symbol_visibility: 'hidden',
  link_args: export_args,
  link_depends: exports,
  version: meson.project_version(),
  install: not meson.is_subproject() or get_option('default_library') != 'static',
  install_rpath: get_option('prefix') == '/usr' or host_machine.system() == 'darwin' ? '' : '$ORIGIN')

if not meson.is_subproject()
  install_headers('../include/wend/serve.h', subdir: 'wend')
  import('pkgconfig').generate(
    name: 'Wend service', filebase: 'wend-serve',
    description: 'The mixer page, HTTP and OSC for a Wend engine',
    version: meson.project_version(),
    requires: 'wend',
    libraries: ['-L${libdir}', '-lwend-serve'],
    # Named as plain libraries, since libmicrohttpd's module asks for GnuTLS's development files.
    libraries_private: ['-lmicrohttpd', '-ljansson', '-llo', threads_dep, m_dep])
endif

wend_serve_dep = declare_dependency(link_with: libwend_serve, dependencies: wend_dep)
meson.override_dependency('wend-serve', wend_serve_dep)
