lib_sources += files(
  'control.c',
  'engine.c',
  'event_queue.c',
  'event_text.c',
  'observer.c',
  'phrase_text.c',
  'preload.c',
  'queries.c',
  'render.c',
  'save.c',
  'streams.c',
  'watch.c',
)
