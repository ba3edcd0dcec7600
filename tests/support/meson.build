# Scratch folders and child programs: see process.h.
process_dep = declare_dependency(
  link_with: static_library('test_process', 'process.c', dependencies: check_dep),
  dependencies: test_dep)
