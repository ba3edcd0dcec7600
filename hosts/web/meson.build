# The service's own code describes the song and its state. The script `link` joins it all.
serve_folder = '../../lib/serve'
web_sources = ['binding.c']
foreach name : ['describe.c', 'history.c', 'json_values.c', 'string_builder.c']
  web_sources += serve_folder / name
endforeach

static_library('wend-web', web_sources,
  include_directories: [public_includes, serve_folder],
  dependencies: dependency('jansson'),
  install: true) # or the archive would only point to its objects
