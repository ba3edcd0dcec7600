# The system's Python comes first, because its packages give it jsonschema and yaml.
test('schema', find_program('/usr/bin/python3', 'python3'),
  args: files('test_schema.py'),
  env: {'WEND': wend_exe.full_path(), 'PRINT_KEYS': print_keys.full_path()},
  depends: [wend_exe, print_keys],
  timeout: 180,
  suite: 'cli')
