web_files = files('index.html', 'style.css', 'icon.svg', 'openapi.json',
  # The engine, which api.js hides from the rest.
  'api.js', 'http.js', 'event_worker.js',
  'main.js', 'model.js', 'commands.js', 'clock.js', 'dom.js', 'fader.js',
  'header.js', 'params.js', 'cues.js', 'tracks.js', 'track_status.js', 'roll.js', 'map.js',
  'layout.js', 'tap.js', 'audition.js')
