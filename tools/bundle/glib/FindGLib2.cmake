# FluidSynth's build finds this before its own module of the same name, and so gets the stand-in.
find_package(Threads REQUIRED)
foreach(name glib-2 gthread-2)
  add_library(GLib2::${name} INTERFACE IMPORTED)
  target_include_directories(GLib2::${name} INTERFACE ${CMAKE_CURRENT_LIST_DIR})
  target_link_libraries(GLib2::${name} INTERFACE Threads::Threads)
endforeach()
