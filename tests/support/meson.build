# Scratch folders and, except on Windows, child programs: see scratch.h and process.h.
process_dep = declare_dependency(
  link_with: static_library('test_process', 'scratch.c', system_folder == 'posix' ? 'process.c' : [],
                            dependencies: test_dep,
                            implicit_include_directories: false), # MinGW has a process.h too
  dependencies: test_dep)
