edit_dep = dependency('libedit', required: get_option('prompt').require(system_folder == 'posix'))
have_prompt = edit_dep.found()

if have_prompt
  prompt_sources = files('completion.c', 'heard.c', 'line_editor.c', 'panel.c', 'prompt.c')
else
  prompt_sources = files('prompt_off.c')
endif
