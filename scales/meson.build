scale_table_dep = declare_dependency(include_directories: include_directories('.'))
