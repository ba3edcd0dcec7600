web_files = files('index.html', 'style.css', 'icon.svg', 'openapi.json',
  'main.js', 'api.js', 'dom.js', 'header.js', 'params.js', 'cues.js', 'tracks.js', 'roll.js',
  'map.js', 'layout.js', 'tap.js', 'audition.js')
