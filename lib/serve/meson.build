serve_deps = [dependency('libmicrohttpd', version: '>= 0.9.74', required: get_option('service')),
              dependency('jansson', version: '>= 2.11', required: get_option('service')),
              dependency('liblo', required: get_option('service'))]
have_service = serve_deps[0].found() and serve_deps[1].found() and serve_deps[2].found()
if not have_service
  serve_sources = []
  serve_deps = []
  subdir_done()
endif
serve_deps += [threads_dep, declare_dependency(include_directories: '.')]

subdir('web')
web_source = custom_target('web',
  input: web_files,
  output: 'web_files.c',
  command: [executable('embed', 'embed.c', native: true), '@INPUT@'],
  capture: true)

serve_sources = [web_source] + files(
  'serve.c', 'settings.c', 'address.c', 'reply.c',
  # The song that is playing.
  'live_song.c', 'describe.c', 'event_stream.c',
  'http.c', 'guard.c', 'routes.c',
  'renderer.c', 'render_request.c', 'fonts.c', 'worker_pool.c',
  'osc.c', 'osc_packet.c', 'osc_subscribers.c')
