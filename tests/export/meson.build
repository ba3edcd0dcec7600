xmllint = find_program('xmllint', required: false)

test('roll',
  executable('test_roll', 'test_roll.c',
    c_args: '-DXMLLINT="@0@"'.format(xmllint.found() ? xmllint.full_path() : ''),
    dependencies: [process_dep, wend_internal_dep]),
  timeout: 120,
  suite: 'export')
